// Notes synthesised on the spot, and clips.
// Browsers let a page make sound only after a tap, and phones take that back after a call.
const TOO_LATE_MS = 20000;

let audio = null;
let isKeptOn = false;
let waiting = null;
const listeners = [];

export const isRunning = () => audio?.state === "running";

/** For a page that sounds all the time. To be called from a tap. */
export function keepOn() {
  isKeptOn = true;
  return wake();
}

export function onSpeaker(listener) {
  listeners.push(listener);
}

async function wake() {
  audio = audio ?? Object.assign(new AudioContext(), { onstatechange: () => listeners.forEach((each) => each()) });
  if (!isRunning()) await audio.resume();
}

/** Each note: start and length in seconds, pitch in hertz, wave, and the pitch that it slides to. */
export function playNotes(notes) {
  for (const [delay, length, pitch, wave, slide] of notes) {
    const start = audio.currentTime + delay;
    const voice = new OscillatorNode(audio, { type: wave, frequency: pitch });
    const volume = new GainNode(audio, { gain: 0 });
    if (slide) voice.frequency.setValueAtTime(pitch, start).exponentialRampToValueAtTime(slide, start + length);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + length);
    voice.connect(volume).connect(audio.destination);
    voice.start(start);
    voice.stop(start + length);
  }
}

/** Rejects with the server's `words`, if it has any. */
export async function fetchClip(address) {
  const response = await fetch(address);
  if (response.status === 422) throw Object.assign(new Error(), { words: (await response.json()).error });
  return audio.decodeAudioData(await response.arrayBuffer());
}

/** Returns its source, which can be stopped, and says when it has ended. */
export function playClip(buffer) {
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
  return source;
}

/** Now, or at the first tap if that comes soon. */
export function playOnce(notes) {
  waiting = { notes, until: Date.now() + TOO_LATE_MS };
  playWhatWaits();
}

async function playWhatWaits() {
  if (!window.AudioContext) return;
  await wake();
  if (Date.now() < waiting?.until) playNotes(waiting.notes);
  waiting = null;
  // A speaker that is left on drains the battery.
  setTimeout(() => isKeptOn || audio.suspend(), 3000);
}

// The first tap also gets an iPhone's leave to sound later.
document.addEventListener("click", () => (waiting || (!audio && document.getElementById("calls"))) && playWhatWaits());

// Hold a button to record, and slide away to cancel. The microphone is on only while it is held.
// It takes bare samples, because each browser's own recorder has another format: games/media/sound.py reads them.
import { csrfToken } from "./forms.js";

const RATE = 16000;
const CANCEL_PX = 40;
const SHORTEST_SECONDS = 0.3;
const SEND_MS = 60000;

export const words = document.getElementById("recorder-words").dataset;

/** One byte a sample, by G.711's µ-law. */
function compressed(sample) {
  const size = Math.min(32635, Math.round(Math.abs(sample) * 32768)) + 132;
  const octave = 24 - Math.clz32(size);
  return ~((sample < 0 ? 128 : 0) | (octave << 4) | ((size >> (octave + 3)) & 15));
}

function pack(blocks, rate) {
  const samples = blocks.flatMap((block) => [...block]);
  const step = rate / RATE;
  return Uint8Array.from({ length: Math.floor(samples.length / step) }, (_, at) => {
    const span = samples.slice(Math.floor(at * step), Math.ceil((at + 1) * step));
    return compressed(span.reduce((sum, sample) => sum + sample, 0) / span.length);
  });
}

function whyNot(fault) {
  if (!window.isSecureContext) return words.insecure;
  if (!navigator.mediaDevices?.getUserMedia) return words.unsupported;
  return ["NotAllowedError", "SecurityError"].includes(fault.name) ? words.refused : words.missing;
}

let take = null;

/** `tell` gets what to show meanwhile, `fail` why nothing came of it, and `done` the sound. */
export function holdToRecord(button, { mostSeconds, onPress = () => {}, tell, fail, done }) {
  const report = () => {
    const left = Math.ceil(mostSeconds - take.seconds);
    button.classList.toggle("cancels", take.cancels);
    if (!take.blocks.length) tell(words.opening);
    else tell(take.cancels ? words.cancels : words.recording.replace("#", left));
  };

  async function start(from) {
    if (take) return;
    const mine = { from, box: button.getBoundingClientRect(), blocks: [], seconds: 0, cancels: false, stop, report };
    take = mine;
    button.setAttribute("aria-pressed", true);
    onPress();
    report();
    try {
      mine.stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    } catch (fault) {
      if (take === mine) stop(true);
      return fail(whyNot(fault));
    }
    // She had to let go to answer the browser's question.
    if (take !== mine) return release(mine);
    mine.audio = new AudioContext();
    mine.tap = mine.audio.createScriptProcessor(2048, 1, 1);
    mine.tap.onaudioprocess = ({ inputBuffer }) => {
      if (take !== mine) return;
      mine.blocks.push(inputBuffer.getChannelData(0).slice());
      mine.seconds += inputBuffer.duration;
      if (mine.seconds >= mostSeconds) stop(mine.cancels);
      else report();
    };
    mine.audio.createMediaStreamSource(mine.stream).connect(mine.tap).connect(mine.audio.destination);
    mine.audio.resume();
  }

  function stop(isCancelled) {
    const ended = take;
    take = null;
    release(ended);
    button.setAttribute("aria-pressed", false);
    button.classList.remove("cancels");
    tell("");
    if (isCancelled) return;
    if (ended.seconds < SHORTEST_SECONDS) fail(words.short);
    else done(pack(ended.blocks, ended.audio.sampleRate));
  }

  button.addEventListener("pointerdown", (event) => event.button || start(event));
  button.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && start(null));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
}

function release({ stream, audio }) {
  for (const track of stream?.getTracks() ?? []) track.stop();
  audio?.close();
}

export const cancelRecording = () => take?.stop(true);

// On the document, since the button may be hidden meanwhile. Another finger may be playing a card.
const isHolder = (event) => take?.from?.pointerId === event.pointerId;

document.addEventListener("pointermove", (event) => {
  if (!isHolder(event)) return;
  const [{ left, right, top, bottom }, { clientX: x, clientY: y }] = [take.box, event];
  take.cancels = Math.max(left - x, x - right, top - y, y - bottom) > CANCEL_PX;
  take.report();
});
document.addEventListener("pointerup", (event) => isHolder(event) && take.stop(take.cancels));
document.addEventListener("pointercancel", (event) => isHolder(event) && cancelRecording());
document.addEventListener("keyup", () => take && !take.from && take.stop(false));
document.addEventListener("visibilitychange", cancelRecording);
window.addEventListener("blur", () => take && !take.from && cancelRecording());

/** Resolves to nothing once it is stored, or else to the `error`, and whether it was `lost` on the way. */
export async function sendSound(address, body, method = "POST") {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), SEND_MS);
  try {
    const headers = { "X-CSRFToken": csrfToken(), "Content-Type": "application/octet-stream" };
    const response = await fetch(address, { method, headers, body, signal: abort.signal });
    return await response.json();
  } catch {
    return { error: words.lost, lost: true };
  } finally {
    clearTimeout(timer);
  }
}

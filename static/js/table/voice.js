// Calls plays and phrases aloud: in the player's own voice, by the site's recording, or by the browser's Chinese voice.

import { fetchClip, playClip } from "../speaker.js";
import { prefers } from "./preferences.js";
import { onChange, page, state } from "./screen.js";
import { isAudible } from "./sound.js";

// A call that comes later than this would be taken for the next play's.
const TOO_LATE_MS = 1500;
const addresses = JSON.parse(document.getElementById("clips")?.textContent ?? "{}");
const fetched = new Map();
// By person, and then by call.
let recordings = {};
let recordingsOf = null;
const speech = window.speechSynthesis;

function chineseVoice() {
  const voices =
    speech?.getVoices().filter((voice) => /^(zh|cmn)/i.test(voice.lang) && !/HK|yue/i.test(voice.lang)) ?? [];
  // A remote one may be out of reach.
  return voices.find((voice) => voice.localService) ?? voices[0];
}

function speak(words) {
  const voice = chineseVoice();
  if (!voice) return;
  if (speech.pending) speech.cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang, rate: 1.1 }));
}

async function playRecording(address, words) {
  const askedAt = Date.now();
  if (!fetched.has(address)) fetched.set(address, fetchClip(address));
  try {
    const clip = await fetched.get(address);
    if (Date.now() - askedAt < TOO_LATE_MS) playClip(clip);
  } catch {
    fetched.delete(address);
    speak(words);
  }
}

export function say([name, words], person) {
  if (!isAudible() || !prefers("speech") || page.classList.contains("recording")) return;
  const [shape] = name.split("-");
  const own = prefers("mute_chat") ? null : recordings[person]?.[shape];
  const address = own ?? addresses[name] ?? addresses[shape];
  if (address) playRecording(address, words);
  else speak(words);
}

onChange(async () => {
  const people = [...document.querySelectorAll(".badge [data-person], .places [data-person]")];
  const wanted = [state.voices, ...people.map((each) => each.dataset.person).sort()].join();
  if (state.voices === undefined || wanted === recordingsOf) return;
  recordingsOf = wanted;
  try {
    const found = await (await fetch(`${page.dataset.address}voices/`)).json();
    if (wanted === recordingsOf) recordings = found;
  } catch {
    // The next frame asks again.
    recordingsOf = null;
  }
});

// An iPhone speaks only once a tap has made it speak, so each tap tries until one has worked.
let hasSpoken = false;

function unlock() {
  if (!speech || hasSpoken || speech.speaking || !prefers("sound") || !prefers("speech")) return;
  const silence = new SpeechSynthesisUtterance("");
  silence.onstart = silence.onend = () => (hasSpoken = true);
  speech.speak(silence);
}

for (const type of ["click", "touchend", "keydown"]) document.addEventListener(type, unlock);
// Browsers list their voices only some time after they are first asked.
chineseVoice();

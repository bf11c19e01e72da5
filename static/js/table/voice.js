// Calls plays and phrases aloud: the site's own recording if there is one, or else the browser's Chinese voice.

import { prefers } from "./preferences.js";
import { decodeClip, isAudible, playClip } from "./sound.js";

// A call that comes later than this would be taken for the next play's.
const TOO_LATE_MS = 1500;
const addresses = JSON.parse(document.getElementById("clips")?.textContent ?? "{}");
const fetched = new Map();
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
  if (!fetched.has(address))
    fetched.set(
      address,
      fetch(address)
        .then((response) => response.arrayBuffer())
        .then(decodeClip),
    );
  try {
    const clip = await fetched.get(address);
    if (Date.now() - askedAt < TOO_LATE_MS) playClip(clip);
  } catch {
    fetched.delete(address);
    speak(words);
  }
}

export function say([name, words]) {
  if (!isAudible() || !prefers("speech")) return;
  const address = addresses[name] ?? addresses[name.split("-")[0]];
  if (address) playRecording(address, words);
  else speak(words);
}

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

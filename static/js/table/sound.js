// The table's sounds.
import { isRunning, keepOn, playNotes } from "../speaker.js";

import { onPreferences, prefers } from "./preferences.js";

const SOUNDS = {
  turn: [
    [0, 0.18, 659, "sine"],
    [0.14, 0.35, 880, "sine"],
  ],
  tick: [[0, 0.06, 1100, "sine"]],
  card: [[0, 0.06, 320, "triangle", 140]],
  points: [
    [0, 0.1, 1175, "sine"],
    [0.08, 0.22, 1568, "sine"],
  ],
  bomb: [[0, 0.45, 150, "sawtooth", 35]],
  dizha: [
    [0, 0.3, 130, "sawtooth", 40],
    [0.2, 0.6, 110, "sawtooth", 28],
  ],
  tongzi: [
    [0, 0.14, 392, "triangle"],
    [0.12, 0.14, 392, "triangle"],
    [0.24, 0.35, 587, "triangle"],
  ],
  xi: [523, 587, 659, 784, 1047].map((pitch, step) => [step * 0.09, 0.3, pitch, "triangle"]),
  wind: [[0, 0.5, 300, "sine", 900]],
  closing: [
    [0, 0.2, 440, "triangle"],
    [0.2, 0.4, 330, "triangle"],
  ],
};

const blockedNotice = document.getElementById("sound-blocked");
let audio = null;

const wantsSound = () => prefers("sound") && Boolean(window.AudioContext);

export function isAudible() {
  return wantsSound() && Boolean(audio) && isRunning();
}

function drawNotice() {
  if (blockedNotice) blockedNotice.hidden = !wantsSound() || isAudible();
}

function unlock() {
  if (!wantsSound()) return drawNotice();
  audio = keepOn(drawNotice);
  drawNotice();
}

for (const type of ["click", "touchend", "keydown"]) document.addEventListener(type, unlock);
onPreferences(unlock);
drawNotice();

export function decodeClip(bytes) {
  return audio.decodeAudioData(bytes);
}

export function playClip(buffer) {
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
}

export function playSound(name) {
  if (isAudible()) playNotes(SOUNDS[name]);
}

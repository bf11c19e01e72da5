// The table's sounds.
import { isRunning, keepOn, onSpeaker, playNotes } from "../speaker.js";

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
  out: [659, 784, 1047].map((pitch, step) => [step * 0.1, 0.25, pitch, "sine"]),
  deal: [0, 1, 2, 3, 4, 5].map((step) => [step * 0.08, 0.05, 420, "triangle", 200]),
  victory: [523, 659, 784, 1047, 784, 1047].map((pitch, step) => [step * 0.12, 0.3, pitch, "triangle"]),
  tea: [0, 1, 2, 3].map((step) => [step * 0.09, 0.08, 500 + step * 90, "sine", 800 + step * 120]),
  flower: [1319, 1568, 2093].map((pitch, step) => [step * 0.07, 0.3, pitch, "sine"]),
  egg: [
    [0, 0.05, 900, "square", 300],
    [0.04, 0.22, 220, "triangle", 60],
  ],
  thumb: [
    [0, 0.1, 587, "triangle"],
    [0.1, 0.3, 880, "triangle"],
  ],
  closing: [
    [0, 0.2, 440, "triangle"],
    [0.2, 0.4, 330, "triangle"],
  ],
};

const blockedNotice = document.getElementById("sound-blocked");

const wantsSound = () => prefers("sound") && Boolean(window.AudioContext);

export function isAudible() {
  return wantsSound() && isRunning();
}

function drawNotice() {
  if (blockedNotice) blockedNotice.hidden = !wantsSound() || isAudible();
}

function unlock() {
  if (!wantsSound()) return drawNotice();
  keepOn();
  drawNotice();
}

for (const type of ["click", "touchend", "keydown"]) document.addEventListener(type, unlock);
onPreferences(unlock);
onSpeaker(drawNotice);
drawNotice();

export function playSound(name) {
  if (isAudible()) playNotes(SOUNDS[name]);
}

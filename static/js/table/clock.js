// Countdowns, on the server's time.

import { holdReloadWhile } from "../upgrade.js";
import { onChange, serverNow, state } from "./screen.js";
import { playSound } from "./sound.js";

const HURRY_SECONDS = 10;
const SECONDS_FOR_A_RELOAD = 20;
const clock = document.getElementById("clock");
let lastShown = null;

const secondsUntil = (moment) => Math.max(0, Math.ceil((moment - serverNow()) / 1000));

function draw() {
  const left = state.deadline && state.turn ? Math.min(state.seconds, secondsUntil(state.deadline)) : null;
  if (left !== lastShown) {
    lastShown = left;
    clock.textContent = left ?? "";
    clock.style.setProperty("--left", `${(100 * left) / state.seconds}%`);
    clock.classList.toggle("hurry", left !== null && left <= Math.min(HURRY_SECONDS, state.seconds / 2));
    if (state.mine && left && left <= 3) playSound("tick");
  }
  for (const element of document.querySelectorAll("[data-until]")) {
    const seconds = secondsUntil(Number(element.dataset.until));
    element.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}

holdReloadWhile(() => state.mine && state.deadline && secondsUntil(state.deadline) < SECONDS_FOR_A_RELOAD);
onChange(draw);
setInterval(draw, 250);

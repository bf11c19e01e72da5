// A call sounds once, however many pages she opens while it lasts.
import { playOnce } from "./speaker.js";

const BELL = [0, 0.7].flatMap((start) => [
  [start, 0.3, 988, "sine"],
  [start + 0.22, 0.45, 784, "sine"],
]);
const KEY = "rang";

const calls = document.getElementById("calls");
let rang = null;
try {
  rang = sessionStorage.getItem(KEY);
} catch {
  // Storage can be switched off; then each page sounds it.
}

function ring() {
  const call = calls.querySelector("[data-rang]");
  document.body.classList.toggle("is-called", Boolean(call));
  if (!call || call.dataset.rang === rang) return;
  rang = call.dataset.rang;
  if (!("silent" in call.dataset)) {
    playOnce(BELL);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
  }
  try {
    sessionStorage.setItem(KEY, rang);
  } catch {
    // As above.
  }
}

document.addEventListener("htmx:after:swap", ring);

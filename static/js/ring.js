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

// On this page, and until it rings again.
let putAway = null;
let mark = "";

function nameTheTab(words) {
  const title = document.title.replace(mark, "");
  mark = words && `【${words}】`;
  document.title = mark + title;
}

function ring() {
  const call = calls.querySelector("[data-rang]");
  calls.hidden = Boolean(call) && call.dataset.rang === putAway;
  document.body.classList.toggle("is-called", Boolean(call) && !calls.hidden);
  if (!call) nameTheTab("");
  if (!call || call.dataset.rang === rang) return;
  rang = call.dataset.rang;
  if (document.hidden) nameTheTab(call.querySelector("b").textContent.trim());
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
document.addEventListener("visibilitychange", () => nameTheTab(""));
calls.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-puts-away]")) return;
  putAway = rang;
  ring();
});

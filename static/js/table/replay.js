// A replay: each step asks the server for that position's frame.

import "./plays.js";
import "./effects.js";
import { hand } from "./hand-layout.js";
import { onChange, page, readFrame, show, state, toast } from "./screen.js";

const STEP_MS = 1100;
const KEYS = { ArrowLeft: "step-back", ArrowRight: "step-on", PageUp: "trick-back", PageDown: "trick-on" };
const runButton = document.getElementById("autoplay");
const link = document.getElementById("move-link");
const playOn = document.getElementById("play-on");
let latest = 0;
let runTimer = null;

async function go(query) {
  const asked = ++latest;
  try {
    const response = await fetch(`${page.dataset.address}${query}&frame=1`);
    const { header, html } = readFrame(await response.text());
    if (asked === latest) show(header, html);
  } catch {
    toast(document.getElementById("options").dataset.lost);
    run(false);
  }
}

function run(running) {
  clearTimeout(runTimer);
  const next = running && document.getElementById("step-on").dataset.step;
  runTimer = next ? setTimeout(go, STEP_MS, next) : null;
  runButton.setAttribute("aria-pressed", Boolean(next));
  runButton.textContent = next ? runButton.dataset.stop : runButton.dataset.start;
}

document.addEventListener("click", (event) => {
  const step = event.target.closest("[data-step]")?.dataset.step;
  if (event.target === runButton) run(!runTimer);
  if (!step) return;
  run(false);
  go(step);
});

document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.target.closest("input, select")) return;
  event.preventDefault();
  document.getElementById(KEYS[event.key]).click();
});

onChange((before) => {
  page.classList.toggle("all-open", Boolean(state.open));
  if (before.query && (state.open !== before.open || state.seat !== before.seat)) window.scrollTo(0, 0);
  history.replaceState(null, "", state.query);
  link.value = link.defaultValue + state.query;
  playOn.action = playOn.action.split("?")[0] + state.query;
  for (const card of hand.children) card.tabIndex = -1;
  if (runTimer) run(true);
});

show(JSON.parse(document.getElementById("first-frame").textContent));

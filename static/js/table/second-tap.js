// A second tap in the same place does nothing, whichever button is there by then.
// It goes by time and place, because iOS gives every click a `detail` of 1.

import { onChange } from "./screen.js";

const DOUBLE_TAP_MS = 500;
// On a slow network, a button can arrive just ahead of a finger that is tapping again.
const WATCH_MS = 2500;
const NEWCOMER_MS = 400;
const FINGER_PX = 10;

let tap = null;
let held = [];
let timer;

const meaning = (button) => `${button.id} ${JSON.stringify(button.dataset)}`;

function buttonsAt({ x, y }) {
  return [...document.querySelectorAll("button, a, summary")].filter((button) => {
    const { left, right, top, bottom, width } = button.getBoundingClientRect();
    return width && x > left - FINGER_PX && x < right + FINGER_PX && y > top - FINGER_PX && y < bottom + FINGER_PX;
  });
}

function release() {
  for (const button of held) button.removeAttribute("aria-disabled");
  held = [];
}

function hold() {
  release();
  const now = performance.now();
  if (!tap || now - tap.at > WATCH_MS) return;
  const buttons = buttonsAt(tap);
  if (buttons.some((button) => tap.seen.get(button) !== meaning(button))) tap.until = Math.max(tap.until, now + NEWCOMER_MS);
  tap.seen = new Map(buttons.map((button) => [button, meaning(button)]));
  if (now >= tap.until) return;
  held = buttons.filter((button) => !tap.free.has(button));
  for (const button of held) button.setAttribute("aria-disabled", "true");
  clearTimeout(timer);
  timer = setTimeout(release, tap.until - now);
}

function swallow(event) {
  const isHeld = held.includes(event.target.closest("[aria-disabled]"));
  // A click with no detail comes from a keyboard or a screen reader.
  if (!isHeld || (event.type === "click" && !event.detail)) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

function noteTap(event) {
  const button = event.detail ? event.target.closest("button:not(.card), #veil") : null;
  tap = null;
  if (button) {
    const box = button.getBoundingClientRect();
    const place = { x: event.clientX || box.left + box.width / 2, y: event.clientY || box.top + box.height / 2 };
    const beside = buttonsAt(place).filter((other) => other.parentElement === button.parentElement);
    const free = new Set(beside.filter((other) => other !== button || "repeats" in button.dataset));
    const at = performance.now();
    tap = { ...place, at, until: at + DOUBLE_TAP_MS, seen: new Map(), free };
  }
}

window.addEventListener("pointerdown", swallow, true);
window.addEventListener("click", (event) => swallow(event) || noteTap(event), true);
// By now the tap has had its effect on the page, such as closing a panel.
window.addEventListener("click", hold);
onChange(hold);

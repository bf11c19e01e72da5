// A second tap in the same place does nothing, whichever button is there by then.
// It goes by time and place, because iOS gives every click a `detail` of 1.

import { SECOND_TAP_MS, hold, holdables, meaningOf } from "../holding.js";
import { onChange } from "./screen.js";

// On a slow network, a button can arrive just ahead of a finger that is tapping again.
const WATCH_MS = 2500;
const NEWCOMER_MS = 400;
const FINGER_PX = 10;

let tap = null;

function buttonsAt({ x, y }) {
  return holdables().filter((button) => {
    const { left, right, top, bottom, width } = button.getBoundingClientRect();
    return width && x > left - FINGER_PX && x < right + FINGER_PX && y > top - FINGER_PX && y < bottom + FINGER_PX;
  });
}

function holdWhatIsThere() {
  const now = performance.now();
  if (!tap || now - tap.at > WATCH_MS) return;
  const buttons = buttonsAt(tap);
  if (buttons.some((button) => !tap.seen.includes(meaningOf(button))))
    tap.until = Math.max(tap.until, now + NEWCOMER_MS);
  tap.seen = buttons.map(meaningOf);
  hold(
    buttons.filter((button) => !tap.free.includes(meaningOf(button))),
    tap.until - now,
  );
}

function noteTap(event) {
  const button = event.detail ? event.target.closest("button:not(.card), #veil") : null;
  tap = null;
  if (button) {
    const box = button.getBoundingClientRect();
    const place = { x: event.clientX || box.left + box.width / 2, y: event.clientY || box.top + box.height / 2 };
    const beside = buttonsAt(place).filter((other) => other.parentElement === button.parentElement);
    const free = beside.filter((other) => other !== button || "repeats" in button.dataset).map(meaningOf);
    const at = performance.now();
    tap = { ...place, at, until: at + SECOND_TAP_MS, seen: [], free };
  }
}

window.addEventListener("click", noteTap, true);
// By now the tap has had its effect on the page, such as closing a panel.
window.addEventListener("click", holdWhatIsThere);
onChange(holdWhatIsThere);

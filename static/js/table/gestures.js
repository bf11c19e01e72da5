// Choosing cards by finger, mouse and keyboard.

import { cardRows, hand, rankOf } from "./hand-layout.js";
import { isPanelOpen } from "./panels.js";
import { afterSwipe, afterTap } from "./picking.js";
import { onChange, page, state } from "./screen.js";
import { clear, isChosen, selectedCards, setRaised } from "./selection.js";

const LONG_PRESS_MS = 600;
// Half of what shows of the narrowest card. A finger that has moved less is still tapping.
const DRIFT_PX = 12;
const PROSE_MS = 2000;
// A key that makes a move waits for this long, in case it is the first letter of a word.
const NEXT_LETTER_MS = 400;

let stroke = null;
let strokeEndedAt = -Infinity;
let usesKeyboard = false;
let proseAt = -Infinity;
let moveTimer = null;

function raiseRank(card, up) {
  setRaised(
    [...hand.children].filter((other) => rankOf(other) === rankOf(card)),
    up,
  );
}

function endStroke(event) {
  if (!stroke) return;
  const { last, up, before, kind } = stroke;
  clearTimeout(stroke.timer);
  stroke = null;
  strokeEndedAt = event.timeStamp;
  if (kind === "tap") afterTap(last);
  else if (up && kind === "swipe") afterSwipe(before);
}

function holdDown() {
  stroke.kind = "hold";
  raiseRank(stroke.last, stroke.up);
}

function toggle(card) {
  setRaised([card], !isChosen(card));
  afterTap(card);
}

hand.addEventListener("pointerdown", (event) => {
  const card = event.target.closest(".card");
  if (!card || !(event.isPrimary || page.classList.contains("recording"))) return;
  const up = !isChosen(card);
  usesKeyboard = false;
  if (event.button === 2) return raiseRank(card, up);
  stroke = {
    start: event,
    last: card,
    up,
    kind: "tap",
    before: selectedCards(),
    timer: setTimeout(holdDown, LONG_PRESS_MS),
  };
  setRaised([card], up);
});

document.addEventListener("pointermove", (event) => {
  const card =
    stroke?.start.pointerId === event.pointerId &&
    document.elementFromPoint(event.clientX, event.clientY)?.closest("#hand .card");
  if (!card || card === stroke.last) return;
  const drift = Math.hypot(event.clientX - stroke.start.clientX, event.clientY - stroke.start.clientY);
  if (stroke.kind !== "swipe" && drift < DRIFT_PX) return;
  // A quick swipe reports only some of the cards that it crosses.
  const row = cardRows().find((cards) => cards.includes(card));
  const [from, to] = [row.indexOf(stroke.last), row.indexOf(card)].sort((one, other) => one - other);
  // A finger that wobbles into the next row is still tapping, or still following its own row.
  if (from < 0 && Math.abs(event.clientY - middleOf(card)) > card.offsetHeight / 4) return;
  clearTimeout(stroke.timer);
  setRaised(from < 0 ? [card] : row.slice(from, to + 1), stroke.up);
  Object.assign(stroke, { last: card, kind: "swipe" });
});

function middleOf(card) {
  const box = card.getBoundingClientRect();
  return (box.top + box.bottom) / 2;
}

document.addEventListener("pointerup", endStroke);
document.addEventListener("pointercancel", endStroke);
// Chromium would take a quick swipe for a fling, even where nothing scrolls, and spend the next tap on stopping it.
hand.addEventListener("touchmove", (event) => stroke && event.preventDefault(), { passive: false });
hand.addEventListener("contextmenu", (event) => event.preventDefault());

function onClick(event) {
  if (event.detail && event.timeStamp - strokeEndedAt < 100) return;
  const card = event.target.closest("#hand .card");
  // Keyboards and screen readers click without a pointer.
  if (card) toggle(card);
  else if (event.target.closest("#clear") || event.target.matches("#table, .seat, .seat-play, .play")) clear();
}

// The seats listen too, or a phone would move a tap on them to the score board beside it.
for (const part of document.querySelectorAll("#table, .seat")) part.addEventListener("click", onClick);

function neighbour(card, key) {
  const rows = cardRows();
  const cards = rows.flat();
  const rowNumber = rows.findIndex((row) => row.includes(card));
  const across = (row) => row?.[Math.min(rows[rowNumber].indexOf(card), row.length - 1)];
  return {
    ArrowLeft: cards[cards.indexOf(card) - 1],
    ArrowRight: cards[cards.indexOf(card) + 1],
    ArrowUp: across(rows[rowNumber - 1]),
    ArrowDown: across(rows[rowNumber + 1]),
    Home: cards[0],
    End: cards[cards.length - 1],
  }[key];
}

/** The hand is one stop for the Tab key; the arrows move within it. */
function tabStop() {
  const cards = [...hand.children];
  const stop = cards.find((card) => card === document.activeElement) ?? cardRows()[0]?.[0];
  for (const card of cards) card.tabIndex = card === stop ? 0 : -1;
  return stop;
}

hand.addEventListener("focusin", tabStop);

const SHORTCUTS = { t: "hint", c: "play", b: "pass", d: "kickers", escape: "clear" };

function press(id) {
  const [button, { version }] = [() => document.querySelector(`#${id}:not([hidden])`), state];
  if (id !== "play" && id !== "pass") return button()?.click();
  moveTimer = setTimeout(() => {
    moveTimer = null;
    if (state.version === version) button()?.click();
  }, NEXT_LETTER_MS);
}

document.addEventListener("keydown", (event) => {
  usesKeyboard = true;
  if (event.ctrlKey || event.metaKey || event.altKey || isPanelOpen() || event.target.closest("input, select, #chat"))
    return;
  const key = event.key.toLowerCase();
  const card = event.target.closest("#hand .card");
  // Someone who takes the chat to have the focus is typing words, not playing.
  const isProse = moveTimer || event.timeStamp - proseAt < PROSE_MS;
  if (/^[a-z0-9]$/.test(key) && !event.repeat && (isProse || !(key in SHORTCUTS || key === "r"))) {
    proseAt = event.timeStamp;
    clearTimeout(moveTimer);
    moveTimer = null;
  } else if (card && neighbour(card, event.key)) {
    event.preventDefault();
    neighbour(card, event.key).focus();
  } else if (card && key === "r") {
    raiseRank(card, !isChosen(card));
  } else if (key in SHORTCUTS && !event.repeat) {
    press(SHORTCUTS[key]);
  }
});

onChange(() => {
  const stop = tabStop();
  // The button that had the focus goes away with the turn, and the sheet with the next deal.
  const isLost = document.activeElement === document.body || !document.activeElement.getClientRects().length;
  if (usesKeyboard && isLost) (state.turn ? stop : document.getElementById("sheet"))?.focus();
});

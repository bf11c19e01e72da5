// Which cards are raised. It lives in the page alone, so no push, reconnect or reload can disturb it.

import { hand } from "./hand-layout.js";
import { onChange, page, state } from "./screen.js";

const STORE = `selection:${page.dataset.address}`;
const listeners = [];
let raised = new Set();
let held = [];

export function onSelection(listener) {
  listeners.push(listener);
}

export function isRaised(card) {
  return raised.has(card.id);
}

export function selectedCards() {
  return [...hand.children].filter(isRaised).map((card) => card.dataset.card).join(" ");
}

export function setRaised(cards, up) {
  for (const card of cards) {
    if (up) raised.add(card.id);
    else raised.delete(card.id);
  }
  changed();
}

export function clear() {
  raised.clear();
  changed();
}

/** Of identical cards it takes those that are up already. */
export function cardsFor(text) {
  // A rank's loose cards come first in the hand, so a marked group is the last to be drawn on.
  const cards = [...[...hand.children].filter(isRaised), ...hand.children];
  const found = [];
  for (const face of text.split(" ")) {
    const card = cards.find((each) => each.dataset.card === face && !found.includes(each));
    if (card) found.push(card);
  }
  return found;
}

export function select(text) {
  raised = new Set(cardsFor(text).map((card) => card.id));
  changed();
}

function changed() {
  for (const card of hand.children) card.setAttribute("aria-pressed", isRaised(card));
  page.classList.toggle("has-selection", raised.size > 0);
  try {
    sessionStorage.setItem(STORE, JSON.stringify({ deal: state.deal, held, raised: [...raised] }));
  } catch {
    // Storage can be switched off; then only a reload loses the selection.
  }
  for (const listener of listeners) listener();
}

function restore() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(STORE));
    return kept.deal === state.deal ? [new Set(kept.raised), kept.held] : [new Set(), []];
  } catch {
    return [new Set(), []];
  }
}

/** Identical cards are numbered from 0, so the last numbers go when some are played, whichever were raised. */
function lowerPlayedCards() {
  for (const id of held.filter((each) => !document.getElementById(each))) {
    const twins = id.slice(0, id.lastIndexOf("-") + 1);
    raised.delete(raised.has(id) ? id : [...raised].find((each) => each.startsWith(twins) && document.getElementById(each)));
  }
}

onChange((before) => {
  if (state.deal !== before.deal) [raised, held] = restore();
  lowerPlayedCards();
  held = [...hand.children].map((card) => card.id);
  changed();
});

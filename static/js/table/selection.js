// Which cards are raised. It lives in the page alone, so no push, reconnect or reload can disturb it.

import { groupOf, groups } from "./groups.js";
import { hand, rankOf } from "./hand-layout.js";
import { onChange, page, state } from "./screen.js";

const STORE = `selection:${page.dataset.address}`;
const listeners = [];
let raised = new Set();
// Those of them that the help has added.
let suggested = new Set();
let held = [];

export function onSelection(listener) {
  listeners.push(listener);
}

const isRaised = (card) => raised.has(card.id);

export function isChosen(card) {
  return isRaised(card) && !suggested.has(card.id);
}

export function chosenCards() {
  return [...hand.children].filter(isChosen);
}

export function suggestedCards() {
  return [...hand.children].filter((card) => suggested.has(card.id));
}

export function selectedCards() {
  return [...hand.children]
    .filter(isRaised)
    .map((card) => card.dataset.card)
    .join(" ");
}

export function setRaised(cards, up) {
  for (const card of cards) {
    if (up) raised.add(card.id);
    else raised.delete(card.id);
    suggested.delete(card.id);
  }
  changed();
}

export function clear() {
  select("");
}

function wholeGroupsIn(text) {
  const count = (faces, face) => faces.filter((other) => other === face).length;
  const fits = (faces) => faces.every((face) => count(faces, face) <= count(text.split(" "), face));
  return groups()
    .filter((group) => fits(group.map((card) => card.dataset.card)))
    .flat();
}

/** A kicker that is up already, as part of the play, gives its place to another of its rank. */
export function addKickers(text) {
  for (const face of text.split(" ")) {
    const free = [...hand.children].filter((card) => !isRaised(card) && !groupOf(card));
    const rank = face.replace(/[DCHS]$/, "");
    const card = free.find((each) => each.dataset.card === face) ?? free.find((each) => rankOf(each) === rank);
    if (card) raised.add(card.id);
  }
  suggested.clear();
  changed();
}

/** Of identical cards it takes those that are up already, and breaks no group that it need not. */
export function cardsFor(text) {
  // A rank's loose cards come first in the hand, so a marked group is the last to be drawn on.
  const all = [...hand.children];
  const cards = [...wholeGroupsIn(text), ...all.filter(isRaised), ...all.filter((card) => !groupOf(card)), ...all];
  const found = [];
  for (const face of text.split(" ")) {
    const card = cards.find((each) => each.dataset.card === face && !found.includes(each));
    if (card) found.push(card);
  }
  return found;
}

export function select(text) {
  raised = new Set(cardsFor(text).map((card) => card.id));
  suggested.clear();
  changed();
}

/** Raises the `chosen` cards and no others, but for those that complete them to `text`. */
export function suggest(chosen, text) {
  raised = new Set(chosen.map((card) => card.id));
  suggested = new Set(
    cardsFor(text)
      .filter((card) => !isRaised(card))
      .map((card) => card.id),
  );
  raised = new Set([...raised, ...suggested]);
  changed();
}

function changed() {
  for (const card of hand.children) {
    if (card.getAttribute("aria-pressed") !== String(isRaised(card))) card.setAttribute("aria-pressed", isRaised(card));
    card.toggleAttribute("data-suggested", suggested.has(card.id));
  }
  page.classList.toggle("has-selection", raised.size > 0);
  try {
    sessionStorage.setItem(
      STORE,
      JSON.stringify({ deal: state.deal, held, raised: [...raised], suggested: [...suggested] }),
    );
  } catch {
    // Storage can be switched off; then only a reload loses the selection.
  }
  for (const listener of listeners) listener();
}

function restore() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(STORE));
    return kept.deal === state.deal ? kept : {};
  } catch {
    return {};
  }
}

/** Identical cards are numbered from 0, so the last numbers go when some are played, whichever were raised. */
function lowerPlayedCards() {
  for (const id of held.filter((each) => !document.getElementById(each))) {
    const twins = id.slice(0, id.lastIndexOf("-") + 1);
    raised.delete(
      raised.has(id) ? id : [...raised].find((each) => each.startsWith(twins) && document.getElementById(each)),
    );
  }
}

onChange((before) => {
  if (state.deal !== before.deal) {
    const kept = restore();
    [raised, suggested, held] = [new Set(kept.raised), new Set(kept.suggested), kept.held ?? []];
  }
  lowerPlayedCards();
  suggested = new Set([...suggested].filter((id) => raised.has(id)));
  held = [...hand.children].map((card) => card.id);
  changed();
});

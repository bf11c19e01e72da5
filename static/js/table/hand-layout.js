// Lays the hand out in overlapping rows, as large as the space allows. A card keeps its row for the deal.

import { groupOf, groups } from "./groups.js";
import { onPreferences, prefers } from "./preferences.js";
import { onChange, state } from "./screen.js";

// 24 pixels for a finger, and the one at the edge, which a tap gives to the next card.
const LEAST_STEP = 25;
const LIFT = 10;
// A finger's 44 pixels, even under a card raised from the row below.
const LEAST_PITCH = 45 + LIFT;
const GREATEST_PITCH = 140;

export const hand = document.getElementById("hand");
let rows = [];
let plan = { key: null };

/** The cards as they lie, row by row. */
export function cardRows() {
  return rows.filter((row) => row.length);
}

export function rankOf(card) {
  return card.dataset.card.replace(/[DCHS]$/, "");
}

function cardsInOrder() {
  const cards = [...hand.children].filter((card) => !groupOf(card));
  if (prefers("sort_by_shape")) cards.sort((one, other) => one.dataset.order - other.dataset.order);
  return [...cards, ...groups().flat()];
}

function grouped(cards, keyOf) {
  const byKey = new Map();
  for (const card of cards) {
    const key = (keyOf !== cardKey && groupOf(card)) || keyOf(card);
    byKey.set(key, [...(byKey.get(key) ?? []), card]);
  }
  return [...byKey.values()];
}

const rankKey = (card) => `${prefers("sort_by_shape") ? card.dataset.order : ""}/${rankOf(card)}`;

const cardKey = (card) => card.id;

/** The same for the cards of one 筒子, 喜 or 地炸. */
function shapeKey(card) {
  return card.matches(".dizha") ? rankOf(card) : card.matches(".tongzi, .xi") ? card.dataset.card : card.id;
}

function sizeFor(rowCount, longestRow, width, height) {
  const pitch = Math.min(GREATEST_PITCH, (height - LIFT) / rowCount);
  const spare = Math.max(LEAST_STEP, width - LEAST_STEP * (longestRow - 1));
  const cardWidth = Math.min(pitch * 0.72, width / 6.5, spare);
  const step = Math.min(Math.max(cardWidth * 0.74, LEAST_STEP), (width - cardWidth) / Math.max(1, longestRow - 1));
  return { pitch: Math.min(pitch, Math.max(LEAST_PITCH, cardWidth * 1.5)), cardWidth, step };
}

function bestRowCount(count, width, height) {
  const stepWith = (rowCount) => sizeFor(rowCount, Math.ceil(count / rowCount), width, height).step;
  let best = 1;
  for (let rowCount = 2; rowCount * LEAST_PITCH + LIFT <= height; rowCount++) {
    if (stepWith(best) < LEAST_STEP || stepWith(rowCount) > stepWith(best) * 1.1) best = rowCount;
  }
  return best;
}

/** In rows that are as short as they can be. */
function pack(pieces, rowCount) {
  for (let capacity = Math.max(...pieces.map((group) => group.length)); ; capacity++) {
    const packed = [[]];
    for (const group of pieces) {
      if (packed[packed.length - 1].length + group.length > capacity) packed.push([]);
      packed[packed.length - 1].push(...group);
    }
    if (packed.length <= rowCount) return packed;
  }
}

const longest = (packed) => Math.max(...packed.map((row) => row.length));

/** Breaks between ranks if the cards then stay wide enough, or else outside a marked shape, or at last anywhere. */
function breakIntoRows(cards, width, height) {
  const rowCount = bestRowCount(cards.length, width, height);
  const [byRank, byShape, byCard] = [rankKey, shapeKey, cardKey].map((keyOf) => pack(grouped(cards, keyOf), rowCount));
  if ((longest(byRank) + 0.5) * LEAST_STEP <= width) return { packed: byRank, together: shapeKey };
  const fits = (packed) => longest(packed) * (LEAST_STEP - 1) <= width;
  return !fits(byShape) && fits(byCard)
    ? { packed: byCard, together: cardKey }
    : { packed: byShape, together: shapeKey };
}

function assignRows(cards, width, height) {
  const key = [state.deal, state.seat, prefers("sort_by_shape"), width, groups().flat().length].join();
  const isTooTall = plan.count > Math.max(1, Math.floor((height - LIFT) / LEAST_PITCH));
  const hasMoreRoom = height >= plan.height + LEAST_PITCH;
  if (key !== plan.key || isTooTall || hasMoreRoom || cards.some((card) => !plan.rowOf.has(card.id))) {
    const { packed, together } = breakIntoRows(cards, width, height);
    const rowOf = new Map(packed.flatMap((row, number) => row.map((card) => [card.id, number])));
    plan = { key, height, count: packed.length, rowOf, together };
  }
  rows = Array.from({ length: plan.count }, () => []);
  for (const shape of grouped(cards, plan.together)) rows[plan.rowOf.get(shape[shape.length - 1].id)].push(...shape);
}

export function layOut() {
  const { clientWidth: width, clientHeight: height } = hand;
  rows = [];
  if (!hand.children.length || !width) return;
  assignRows(cardsInOrder(), width, height);
  const { pitch, cardWidth, step } = sizeFor(rows.length, longest(rows), width, height);
  hand.style.setProperty("--card-width", `${cardWidth}px`);
  hand.style.setProperty("--card-height", `${pitch - 3}px`);
  hand.style.setProperty("--index", `${Math.min(step, pitch * 0.41)}px`);
  const top = LIFT + (height - LIFT - pitch * rows.length) / 2;
  rows.forEach((row, rowNumber) => {
    const left = (width - step * (row.length - 1) - cardWidth) / 2;
    row.forEach((card, place) => {
      card.style.left = `${left + place * step}px`;
      card.style.top = `${top + rowNumber * pitch}px`;
      // The button is only the part that shows; its face runs on under the next card.
      card.style.width = `${place === row.length - 1 ? cardWidth : step}px`;
      const group = groupOf(card);
      if (group) card.dataset.group = groups().indexOf(group) % 2;
      else delete card.dataset.group;
      card.style.zIndex = rowNumber * 50 + place;
    });
  });
}

onChange(layOut);
onPreferences(layOut);
new ResizeObserver(layOut).observe(hand);

// Lays the hand out in overlapping rows, as large as the space allows.

import { onPreferences, prefers } from "./preferences.js";
import { onChange } from "./screen.js";

const LEAST_STEP = 24;
const LIFT = 10;
// A finger's 44 pixels, even under a card raised from the row below.
const LEAST_PITCH = 45 + LIFT;
const GREATEST_PITCH = 118;

export const hand = document.getElementById("hand");
let rows = [];

/** The cards as they lie, row by row. */
export function cardRows() {
  return rows;
}

export function rankOf(card) {
  return card.dataset.card.replace(/[DCHS]$/, "");
}

function groupsInOrder() {
  const cards = [...hand.children];
  const byShape = prefers("sort_by_shape");
  if (byShape) cards.sort((one, other) => one.dataset.order - other.dataset.order);
  const groups = new Map();
  for (const card of cards) {
    const key = `${byShape ? card.dataset.order : ""}/${rankOf(card)}`;
    groups.set(key, [...(groups.get(key) ?? []), card]);
  }
  return [...groups.values()];
}

function sizeFor(rowCount, longestRow, width, height) {
  const pitch = Math.min(GREATEST_PITCH, (height - LIFT) / rowCount);
  const cardWidth = Math.min(pitch * 0.72, width / 6.5);
  const step = Math.min(cardWidth * 0.74, (width - cardWidth) / Math.max(1, longestRow - 1));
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

function pack(groups, capacity) {
  const packed = [[]];
  for (const group of groups) {
    if (packed[packed.length - 1].length + group.length > capacity) packed.push([]);
    packed[packed.length - 1].push(...group);
  }
  return packed.filter((row) => row.length);
}

/** Breaks between ranks if the cards then stay wide enough, and otherwise evenly. */
function breakIntoRows(groups, rowCount, width, height) {
  const cards = groups.flat();
  const even = Math.ceil(cards.length / rowCount);
  const fits = (length) => sizeFor(rowCount, length, width, height).step >= LEAST_STEP;
  for (let capacity = even; capacity <= cards.length && fits(capacity); capacity++) {
    const packed = pack(groups, capacity);
    if (packed.length <= rowCount && packed.every((row) => row.length <= capacity)) return packed;
  }
  return pack(cards.map((card) => [card]), even);
}

function layOut() {
  const { clientWidth: width, clientHeight: height } = hand;
  const count = hand.children.length;
  rows = [];
  if (!count || !width) return;
  const rowCount = bestRowCount(count, width, height);
  rows = breakIntoRows(groupsInOrder(), rowCount, width, height);
  const { pitch, cardWidth, step } = sizeFor(rowCount, Math.max(...rows.map((row) => row.length)), width, height);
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
      card.style.zIndex = rowNumber * 50 + place;
    });
  });
}

onChange(layOut);
onPreferences(layOut);
new ResizeObserver(layOut).observe(hand);

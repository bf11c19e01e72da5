// Which cards of the hand are kept together. The server stores them by their faces, and this finds their elements.
import { state } from "./screen.js";

const hand = document.getElementById("hand");

// From a tap until the server has answered.
let proposed = null;
let found = { key: null, groups: [] };

export function propose(groups) {
  proposed = groups;
}

/** Of identical cards, a group has the last. Those of a 筒子 come last too, so one stays whole. */
export function groups() {
  const wanted = proposed ?? state.groups ?? [];
  const free = [...hand.children];
  const key = JSON.stringify([wanted, free.map((card) => card.id)]);
  if (key !== found.key || found.groups.flat().some((card) => !card.isConnected)) {
    const take = (face) => free.splice(free.map((card) => card.dataset.card).lastIndexOf(face), 1)[0];
    const isHeld = (face) => free.some((card) => card.dataset.card === face);
    found = { key, groups: wanted.map((text) => text.split(" ").flatMap((face) => (isHeld(face) ? take(face) : []))) };
  }
  return found.groups;
}

export const groupOf = (card) => groups().find((group) => group.includes(card));

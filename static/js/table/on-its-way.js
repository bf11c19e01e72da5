// A move that has been sent, until the server has stored it or has not. It is marked, and never looks made.
import { hand } from "./hand-layout.js";
import { refit } from "./plays.js";

const place = document.getElementById("play-me");
const { onItsWay, pass } = document.getElementById("offline").dataset;

const made = (tag, className, ...children) => {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
};

function lying(card) {
  const copy = made("span", "card", ...[...card.querySelectorAll("b, svg")].map((part) => part.cloneNode(true)));
  copy.dataset.card = card.dataset.card;
  return copy;
}

/** Returns what takes it back. Where a frame has drawn the real move meanwhile, that changes nothing. */
export function showOnItsWay(isPass) {
  const cards = isPass ? [] : [...hand.querySelectorAll('[aria-pressed="true"]')];
  const before = [...place.childNodes];
  const name = made("span", "play-name", isPass ? `${pass} · ${onItsWay}` : onItsWay);
  place.replaceChildren(made("span", "play on-its-way", made("span", "cards", ...cards.map(lying)), name));
  place.firstChild.dataset.testid = "on-its-way";
  for (const card of cards) card.hidden = true;
  refit();
  return () => {
    for (const card of cards) card.hidden = false;
    if (place.querySelector(".on-its-way")) place.replaceChildren(...before);
    refit();
  };
}

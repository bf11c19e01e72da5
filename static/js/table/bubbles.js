// What someone says, in a bubble at their seat. Where no place is free, or they have no seat, it is in the desk.
import { faceWith, placeNear } from "./placing.js";
import { onChange, page } from "./screen.js";

const SHOWN_MS = 4500;
const REACH_PX = 50;

const inDesk = document.getElementById("chat-bubble");
const bubbles = new Map();
let deskTimer;

function fit(bubble, person) {
  const face = faceWith("person", person);
  return ["", "narrow", "narrow brief"].some((size) => {
    bubble.className = `bubble ${size}`;
    return face && placeNear(bubble, face, REACH_PX);
  });
}

function sayInDesk(text) {
  inDesk.textContent = text;
  clearTimeout(deskTimer);
  deskTimer = setTimeout(() => inDesk.replaceChildren(), SHOWN_MS);
}

export function showBubble(line, isChatInSight) {
  const { person } = line.dataset;
  const bubble = document.createElement("p");
  const words = line.querySelector(".words").cloneNode(true);
  bubble.setAttribute("role", "status");
  bubble.append(words);
  bubbles.get(person)?.remove();
  document.getElementById("table").append(bubble);
  if (!page.classList.contains("panel-open") && fit(bubble, person)) {
    bubbles.set(person, bubble);
    setTimeout(() => bubble.remove(), Math.max(SHOWN_MS, 1000 * (line.dataset.seconds ?? 0)));
  } else {
    bubble.remove();
    if (!isChatInSight) sayInDesk(line.querySelector(".said").textContent);
  }
}

function makeWay() {
  for (const [person, bubble] of bubbles) {
    if (bubble.isConnected && fit(bubble, person)) continue;
    bubble.remove();
    bubbles.delete(person);
  }
}

// After the new plays have been fitted into their places.
onChange(() => bubbles.size && queueMicrotask(makeWay));
document.addEventListener("felt-change", makeWay);

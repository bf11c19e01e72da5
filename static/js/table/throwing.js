// A tap on a face opens a small card of things to throw at it. They fly under the cards, and land on the face.
import { between, isStill } from "./motion.js";
import { faceWith, placeNear } from "./placing.js";
import { onChange, page } from "./screen.js";
import { playSound } from "./sound.js";

const FLIGHT_MS = 700;
const LANDED_MS = 2200;

const card = document.getElementById("face-card");
let opener = null;

function open(button) {
  const seat = button.closest(".seat");
  opener = button;
  card.hidden = false;
  card.querySelector("b").textContent = seat.querySelector(".name bdi").textContent;
  for (const thing of card.querySelectorAll("button")) thing.dataset.seat = seat.querySelector(".avatar").dataset.index;
  button.setAttribute("aria-expanded", true);
  place();
}

function place() {
  if (!opener) return;
  // With the longest plays on a small screen, it fits only without the name.
  const fits = [false, true].some((isBare) => {
    card.classList.toggle("bare", isBare);
    return placeNear(card, opener, isBare ? Infinity : 80);
  });
  if (!fits || page.classList.contains("shows-sheet")) close();
}

function close() {
  card.hidden = true;
  opener?.setAttribute("aria-expanded", false);
  opener = null;
}

document.addEventListener("click", (event) => {
  const [button, before] = [event.target.closest(".face"), opener];
  close();
  if (!button || button === before) return;
  open(button);
  if (!event.detail) card.querySelector("button").focus();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
onChange(() => opener && queueMicrotask(place));
document.addEventListener("felt-change", place);

function picture(thing, className) {
  return Object.assign(document.createElement("i"), { className: `thing ${thing} ${className}` });
}

/** Returns false if the seats don't show. */
export function actOutThrow({ thing, person, target }) {
  const [from, to] = [faceWith("person", person) ?? document.getElementById("pot"), faceWith("index", target)];
  if (!to) return false;
  const land = () => {
    const landed = picture(thing, "landed");
    to.closest(".seat-badge").append(landed);
    playSound(thing);
    setTimeout(() => landed.remove(), LANDED_MS);
  };
  if (isStill()) land();
  else between(picture(thing, "flying"), from, to, { duration: FLIGHT_MS, turns: thing === "egg" ? 2 : 0 }).then(land);
  return true;
}

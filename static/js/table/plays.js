// Draws each seat's play as large as its place allows, so that no play moves anything else.

import { onPreferences } from "./preferences.js";
import { onChange } from "./screen.js";

const LEAST_INDEX = 5;
const places = document.querySelectorAll(".seat-play");
const fitted = new Map();

function fit(place) {
  const play = place.querySelector(".play");
  const key = `${place.clientWidth} ${place.clientHeight} ${place.innerHTML}`;
  if (!play || fitted.get(place) === key) return;
  fitted.set(place, key);
  const greatest = parseFloat(getComputedStyle(play).getPropertyValue("--play-index"));
  const first = Math.min(place.clientHeight / 2, greatest * (play.matches(".beaten") ? 0.8 : 1));
  for (let index = Math.floor(first); index >= LEAST_INDEX; index -= index > 12 ? 1 : 0.5) {
    place.style.setProperty("--fitted", `${index}px`);
    if (play.offsetHeight <= place.clientHeight) break;
  }
}

const fitAll = () => places.forEach(fit);

/** For a change that no frame has brought. What floats over the felt then makes way. */
export function refit() {
  fitAll();
  document.dispatchEvent(new Event("felt-change"));
}

const observer = new ResizeObserver(refit);
for (const place of places) observer.observe(place);
onChange(fitAll);
onPreferences(() => fitted.clear());

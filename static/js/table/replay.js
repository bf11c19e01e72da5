// A replay. Presses wait their turn in a queue, so none is lost while a deal is on its way.

import "./plays.js";
import "./effects.js";
import "./expert.js";
import { hand } from "./hand-layout.js";
import { fetchAhead, keep, reelFor, slotsAt } from "./reels.js";
import { page, show } from "./screen.js";

const STEP_MS = 1100;
// Safari refuses to change the address as often as a held key would ask.
const ADDRESS_MS = 120;
const KEYS = { ArrowLeft: "back", ArrowRight: "on" };
const byId = (id) => document.getElementById(id);
const [runButton, slider, openButton, link, playOn] = ["autoplay", "slider", "open-hands", "move-link", "play-on"].map(
  byId,
);
const first = JSON.parse(byId("first-frame").textContent).state;
let place = { deal: first.deal, move: first.version, seat: first.seat, open: first.open };
let reel = JSON.parse(byId("first-reel").textContent);
let shown = new Map();
let presses = Promise.resolve();
let isRunning = false;
let runTimer, addressTimer;

/** Where a button leads from here, if anywhere. */
function stopOf({ on, back }) {
  const ahead = ([deal, move]) => deal - place.deal || move - place.move;
  const stop = on
    ? reel.stops[on].find((each) => ahead(each) > 0)
    : reel.stops[back].filter((each) => ahead(each) < 0).pop();
  return stop && { deal: stop[0], move: stop[1] };
}

/** `change` is asked once every earlier press is done, and gives what differs from the place reached. */
function press(change) {
  presses = presses.then(async () => {
    const next = { ...place, ...change() };
    reel = await reelFor(next);
    if (next.seat !== place.seat || next.open !== place.open) window.scrollTo(0, 0);
    place = next;
    draw();
  });
}

function draw() {
  const slots = slotsAt(reel, place.move);
  const changed = [...slots].filter(([slot, html]) => shown.get(slot) !== html);
  const { state } = reel.frames[place.move];
  shown = slots;
  page.classList.toggle("all-open", Boolean(place.open));
  show({ state }, changed.map(([slot, html]) => `<template id="${slot}">${html}</template>`).join(""));
  for (const card of hand.children) card.tabIndex = -1;
  drawControls(state.query);
  for (const [deal] of reel.stops.deal) fetchAhead({ ...place, deal });
  run(isRunning);
}

function drawControls(query) {
  // Not `disabled`, which would drop a press that an earlier one is about to make possible.
  for (const button of page.querySelectorAll("[data-on], [data-back]"))
    button.setAttribute("aria-disabled", !stopOf(button.dataset));
  for (const button of page.querySelectorAll("[data-seat]")) {
    button.setAttribute("aria-current", button.classList.toggle("current", Number(button.dataset.seat) === place.seat));
  }
  openButton.textContent = place.open ? openButton.dataset.hide : openButton.dataset.open;
  Object.assign(slider, { max: reel.frames.length - 1, value: place.move });
  link.value = link.defaultValue + query;
  link.dispatchEvent(new Event("change"));
  playOn.action = playOn.action.split("?")[0] + query;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_MS);
}

function writeAddress() {
  history.replaceState(place, "", reel.frames[place.move].state.query);
}

function run(wanted) {
  const onward = () => stopOf({ on: "step" });
  isRunning = wanted && Boolean(onward());
  clearTimeout(runTimer);
  if (isRunning) runTimer = setTimeout(press, STEP_MS, onward);
  runButton.setAttribute("aria-pressed", isRunning);
  runButton.textContent = isRunning ? runButton.dataset.stop : runButton.dataset.start;
}

page.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { on, back, seat } = button.dataset;
  run(button === runButton && !isRunning);
  if (button === openButton) press(() => ({ open: 1 - place.open }));
  if (seat) press(() => ({ seat: Number(seat) }));
  if (on || back) press(() => stopOf({ on, back }));
});

slider.addEventListener("input", () => {
  const where = { deal: place.deal, move: slider.valueAsNumber };
  run(false);
  press(() => where);
});

document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.metaKey || event.target.closest("#options input, select")) return;
  event.preventDefault();
  page.querySelector(`[data-${KEYS[event.key]}="${event.shiftKey ? "trick" : "step"}"]`).click();
});

// "More" leads to another entry of the history, so Back can come to an earlier position.
window.addEventListener("popstate", ({ state }) => {
  if (!state) return writeAddress();
  run(false);
  press(() => state);
});

keep(place, reel);
draw();
writeAddress();

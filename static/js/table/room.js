// The live page of a room.

import "./buttons.js";
import "./chat.js";
import "./clock.js";
import { start } from "./connection.js";
import "./effects.js";
import "./gestures.js";
import { onChange, state } from "./screen.js";
import "./turn.js";

onChange((before) => {
  const counter = document.querySelector("dialog[open] [data-refresh]");
  if (counter && state.version !== before.version) htmx.ajax("GET", counter.dataset.refresh, "#panel-body");
  if (before.screen && state.screen !== before.screen) window.scrollTo(0, 0);
});

start(JSON.parse(document.getElementById("first-frame").textContent));

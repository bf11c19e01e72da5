// The live page of a room. The order counts: Escape is for the panels first, and a play is fitted before it flies.

import "./panels.js";
import "./plays.js";
import "./arranging.js";
import { answerWith } from "./asking.js";
import "./buttons.js";
import "./calling.js";
import "./chat.js";
import "./clock.js";
import "./coach.js";
import { send, start } from "./connection.js";
import "./effects.js";
import "./gestures.js";
import { onChange, state, toast } from "./screen.js";
import "./sheet.js";
import "./turn.js";
import "./second-tap.js";

onChange((before) => {
  const counter = document.querySelector("dialog[open] [data-refresh]");
  if (counter && state.version !== before.version) htmx.ajax("GET", counter.dataset.refresh, "#panel-body");
  if (before.deal === state.deal && state.news && state.news[0] !== before.news?.[0]) toast(state.news[1]);
  if (state.warning && !before.warning) toast(state.warning);
  if (before.screen && state.screen !== before.screen) window.scrollTo(0, 0);
  // With very large text the felt is taller than the screen.
  if (state.mine && !before.mine) document.getElementById("hand").scrollIntoView({ block: "nearest" });
});

answerWith(send);
start(JSON.parse(document.getElementById("first-frame").textContent));

// One finding of a review: the player tries the move again, and the server judges it.

import "./plays.js";
import "./gestures.js";
import { onChange, page, readFrame, show, state, toast } from "./screen.js";
import { clear, onSelection, select, selectedCards } from "./selection.js";

let latest = 0;

async function ask(asked) {
  const number = ++latest;
  page.classList.add("sending");
  try {
    const response = await fetch(`${page.dataset.address}${state.query}&frame=1&${new URLSearchParams(asked)}`);
    const { header, html } = readFrame(await response.text());
    if (number === latest) show(header, html);
  } catch {
    toast(document.getElementById("toast").dataset.lost);
  }
  page.classList.remove("sending");
}

document.getElementById("controls").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.ask) {
    ask({ finding: button.dataset.ask });
  } else if (button) {
    ask({ finding: "try", cards: button.id === "play" ? selectedCards() : "" });
  }
});

onSelection(() => document.getElementById("play")?.toggleAttribute("disabled", !selectedCards()));

onChange(() => {
  clear();
  page.classList.toggle("answered", state.answer !== null);
  if (state.answer) select(state.answer);
});

show(JSON.parse(document.getElementById("first-frame").textContent));

// One finding of a review: the player tries the move again, and the server judges it.

import "./plays.js";
import "./gestures.js";
import { csrfToken } from "../forms.js";
import { onChange, page, readFrame, show, state, toast } from "./screen.js";
import { clear, onSelection, select, selectedCards } from "./selection.js";

let latest = 0;

const practice = new URLSearchParams(location.search).has("practice") ? "&practice=1" : "";

async function ask(path, request) {
  const number = ++latest;
  page.classList.add("sending");
  try {
    const response = await fetch(page.dataset.address + path + practice, request);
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
    ask(`${state.query}&frame=1&finding=${button.dataset.ask}`);
  } else if (button) {
    const body = new URLSearchParams({ cards: button.id === "play" ? selectedCards() : "" });
    ask(`retry/${state.query}`, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body });
  }
});

onSelection(() => document.getElementById("play")?.toggleAttribute("disabled", !selectedCards()));

onChange(() => {
  clear();
  page.classList.toggle("answered", state.answer !== null);
  if (state.answer) select(state.answer);
});

show(JSON.parse(document.getElementById("first-frame").textContent));

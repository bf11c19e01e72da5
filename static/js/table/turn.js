// My turn: hint, play and pass. The server judges everything; playing never waits for its preview.

import { send } from "./connection.js";
import { onPreferences, prefers } from "./preferences.js";
import { onChange, page, state, toast } from "./screen.js";
import { clear, onSelection, select, selectedCards } from "./selection.js";

const PREVIEW_DELAY_MS = 120;

let hints = { version: null, plays: [], next: 0 };
let preview = { question: null, label: "", legal: true };
let previewTimer;
let warnedAbout = null;
let sending = false;
let autoPassTimer;

const question = () => `${state.version}/${selectedCards()}`;
const isHint = () => hints.version === state.version && hints.chosen === selectedCards();

function drawPlayButton() {
  const button = document.getElementById("play");
  if (!button) return;
  const known = preview.question === question();
  const label = warnedAbout === question() ? button.dataset.sure : known ? preview.label : button.dataset.label;
  if (button.textContent !== label) button.textContent = label;
  button.disabled = !selectedCards();
  button.classList.toggle("refused", known && !preview.legal);
  clearTimeout(previewTimer);
  if (!known && !button.disabled) previewTimer = setTimeout(askPreview, PREVIEW_DELAY_MS);
}

async function askPreview() {
  const asked = question();
  const { label, legal } = await send({ action: "preview", cards: selectedCards() });
  if (!label || asked !== question()) return;
  preview = { question: asked, label, legal };
  drawPlayButton();
}

async function hint() {
  if (hints.version !== state.version) {
    const reply = await send({ action: "hint" });
    if (reply.version !== state.version || hints.version === state.version) return;
    hints = { version: reply.version, plays: reply.hints, next: 0 };
  }
  if (!hints.plays.length) return;
  select(hints.plays[hints.next++ % hints.plays.length]);
  hints.chosen = selectedCards();
}

async function move(action) {
  if (sending) return;
  const [asked, wasForced] = [question(), state.stuck];
  const careful = prefers("confirm_breaks") && !isHint() && warnedAbout !== asked;
  const cards = action === "play" ? selectedCards() : "";
  sending = true;
  page.classList.add("sending");
  const reply = await send({ action, cards, careful, version: state.version });
  sending = false;
  page.classList.remove("sending");
  toast(reply.error ?? reply.confirm ?? "");
  if (reply.confirm) warnedAbout = asked;
  // Cards raised for a later lead stay up through a forced pass.
  if (reply.done && !wasForced) clear();
  drawPlayButton();
}

function armAutoPass() {
  if (!(state.stuck && prefers("auto_pass"))) {
    clearTimeout(autoPassTimer);
    autoPassTimer = null;
    return;
  }
  // The pause varies, so that the others can't tell a forced pass from a chosen one.
  autoPassTimer =
    autoPassTimer ??
    setTimeout(async () => {
      await move("pass");
      autoPassTimer = null;
      armAutoPass();
    }, 900 + Math.random() * 1800);
}

document.getElementById("controls").addEventListener("click", (event) => {
  const id = event.target.closest("button")?.id;
  if (id === "hint") hint();
  // The second half of a double tap must not confirm a warning, or act on the next turn.
  else if ((id === "play" || id === "pass") && event.detail < 2) move(id);
});

onSelection(drawPlayButton);
onChange(armAutoPass);
onPreferences(armAutoPass);

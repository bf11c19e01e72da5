// My turn: advice, kickers, play and pass. The server judges everything; playing never waits for its preview.

import { send } from "./asking.js";
import { showOnItsWay } from "./on-its-way.js";
import { onPreferences, prefers } from "./preferences.js";
import { noteReading, readingOfRaised } from "./readings.js";
import { onChange, page, state, tellIfFailed, toast } from "./screen.js";
import { addKickers, clear, onSelection, select, selectedCards } from "./selection.js";

const PREVIEW_DELAY_MS = 120;

const note = document.getElementById("note");
const kickersButton = document.getElementById("kickers");
let advice = { of: null };
let previewTimer;
let warning = { question: null };
let sending = false;
let awaitsHint = null;
let takeBack = null;
let autoPassTimer;

const question = () => `${state.version}/${selectedCards()}`;
const isAdvised = () => advice.question === question();

function draw() {
  const button = document.getElementById("play");
  const known = (button && readingOfRaised()) || {};
  const warned = button && warning.question === question() ? warning.words : "";
  const reason = button && isAdvised() ? advice.reason : "";
  const refusal = known.legal === false ? known.label : "";
  const unsaid = button ? drawPlayButton(button, known, warned && warning.cards) : "";
  drawPassButton(warned && !warning.cards);
  note.textContent = warned || refusal || reason || unsaid || (state.coach?.words ?? "");
  note.classList.toggle("warns", Boolean(warned || refusal));
  kickersButton.hidden = !(known.kickers && prefers("smart_taps"));
  page.classList.toggle("offers-kickers", !kickersButton.hidden);
  clearTimeout(previewTimer);
  if (button && selectedCards() && !known.label) previewTimer = setTimeout(askPreview, PREVIEW_DELAY_MS);
}

/** Returns the play's name, if that does not fit on the button. */
function drawPlayButton(button, { legal, label: name }, warned) {
  const { label, pass, sure } = button.dataset;
  const passes = isAdvised() && !selectedCards();
  button.disabled = !selectedCards() && !passes;
  button.classList.toggle("refused", legal === false);
  button.textContent = passes ? pass : warned ? sure : legal ? `${label} · ${name}` : label;
  if (!legal || warned || button.scrollWidth <= button.clientWidth) return "";
  button.textContent = label;
  return name;
}

function drawPassButton(warned) {
  const button = document.querySelector("#pass[data-sure]");
  if (button) button.textContent = warned ? button.dataset.sure : button.dataset.label;
}

async function askPreview() {
  const [cards, { version }] = [selectedCards(), state];
  const reply = await send({ action: "preview", cards });
  if (!reply.label || version !== state.version) return;
  noteReading(cards, reply);
  draw();
}

function hint() {
  if (sending || !state.hint) return;
  // The coach may still be thinking.
  awaitsHint = state.hint.hints.length || state.hint.passes ? null : state.version;
  if (state.hint.tells) send({ action: "advised" });
  if (advice.of !== JSON.stringify([state.version, state.hint])) {
    const { hints, reasons, passes } = state.hint;
    const moves = passes ? ["", ...hints] : "" in reasons ? [...hints, ""] : hints;
    advice = { of: JSON.stringify([state.version, state.hint]), moves, reasons, next: 0 };
  }
  const cards = advice.moves[advice.next++ % advice.moves.length];
  if (cards === undefined) return;
  toast("");
  select(cards);
  Object.assign(advice, { question: question(), reason: advice.reasons[cards] ?? "" });
  draw();
}

async function move(cards, tell = tellIfFailed) {
  if (sending) return;
  const [asked, wasForced] = [question(), state.stuck];
  const insists = warning.question === asked && warning.cards === cards;
  const careful = prefers("confirm_breaks") && !isAdvised() && !insists;
  const coached = Boolean(state.coach) && !insists;
  sending = true;
  page.classList.add("sending");
  takeBack = showOnItsWay(!cards);
  if (!wasForced) toast("");
  const reply = await send({ action: cards ? "play" : "pass", cards, careful, coached, version: state.version });
  settle();
  sending = false;
  page.classList.remove("sending");
  if (reply.confirm) warning = { question: asked, cards, words: reply.confirm };
  // Cards raised for a later lead stay up through a forced pass.
  if (reply.done && !wasForced) clear();
  tell(reply);
  draw();
}

function settle() {
  takeBack?.();
  takeBack = null;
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
    setTimeout(
      async () => {
        // Nobody tapped, so there is no failure to tell of: it is tried again.
        await move("", () => {});
        autoPassTimer = null;
        armAutoPass();
      },
      900 + Math.random() * 1800,
    );
}

document.getElementById("controls").addEventListener("click", (event) => {
  const id = event.target.closest("button")?.id;
  if (id === "hint") hint();
  else if (id === "pass") move("");
  else if (id === "play") move(selectedCards());
});

kickersButton.addEventListener("click", () => {
  const { kickers, laden } = readingOfRaised();
  addKickers(kickers);
  if (laden) noteReading(selectedCards(), { legal: true, label: laden });
  draw();
});

let lastRaised = "";
onSelection(() => {
  // Whatever was said of other cards would hide what is said of these.
  if (state.mine && selectedCards() !== lastRaised) toast("");
  lastRaised = selectedCards();
  draw();
});
onChange((before) => state.version !== before.version && settle());
onChange(() => awaitsHint === state.version && hint());
onChange(armAutoPass);
onPreferences(armAutoPass);
onPreferences(draw);
// The play's name may fit its button no longer.
const sizes = new ResizeObserver(() => requestAnimationFrame(draw));
for (const id of ["controls", "line"]) sizes.observe(document.getElementById(id));

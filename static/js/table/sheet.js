// When the score sheet takes the felt's place.

import { beforeChange } from "../holding.js";
import { cheer } from "./effects.js";
import { closePanel, isPanelInUse, isPanelOpen } from "./panels.js";
import { onChange, page, state } from "./screen.js";
import { playSound } from "./sound.js";

// Time to read the last play.
const DELAY_MS = 1800;
let timer = null;

function reveal() {
  if (!isPanelInUse()) closePanel();
  page.classList.add("shows-sheet");
  document.dispatchEvent(new Event("felt-change"));
  const sheet = document.getElementById("sheet");
  sheet.scrollTop = 0;
  // The card or button that had the focus has gone with the deal.
  if (!isPanelOpen() && !document.activeElement.closest("#chat")) {
    (document.querySelector("#sheet-footer .primary") ?? sheet).focus({ preventScroll: true });
  }
}

function revealUnasked() {
  const afterChange = beforeChange();
  reveal();
  afterChange();
  const winners = document.querySelector("#sheet .result.festive h2, #sheet .headline .won");
  if (winners) cheer(winners, state.playing ? 10 : 30);
  if (winners && !state.playing) playSound("victory");
}

const hasSheet = ({ screen, turn }) => screen === "table" && !turn;

// A match that is dissolved between deals goes from one sheet to another.
const whichSheet = (at) => (hasSheet(at) ? at.playing : null);

onChange((before) => {
  if (whichSheet(state) === whichSheet(before)) return;
  clearTimeout(timer);
  if (!hasSheet(state)) page.classList.remove("shows-sheet");
  else if (state.deal === before.deal && state.version !== before.version) timer = setTimeout(revealUnasked, DELAY_MS);
  else reveal();
});

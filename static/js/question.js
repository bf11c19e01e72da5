// Asks before a button with `data-confirm` acts. The browser's own box would stop the page's scripts meanwhile.

import { SECOND_TAP_MS, hold, isDoubted, meaningOf } from "./holding.js";

export const question = document.getElementById("question");

const ASKING = "[data-confirm], [data-waits]";

let stage = { open: () => question.showModal(), close: () => question.close() };
let asked = null;
let agreed = null;

/** For a page that has a place of its own for dialogs. */
export function stageQuestionsWith(open, close) {
  stage = { open, close };
}

function show(words, canAgree) {
  question.querySelector("p").textContent = words;
  question.classList.toggle("overtaken", !canAgree);
  if (!question.open) stage.open();
  question.querySelector(canAgree ? "[value=no]" : "[value=seen]").focus();
  hold([...document.querySelectorAll("#question button, #veil")], SECOND_TAP_MS);
}

function ask(event) {
  const button = event.target.closest(ASKING);
  const words = button && (button.dataset.confirm ?? (isDoubted(button) && button.dataset.waits));
  if (!words || button === agreed) return;
  event.preventDefault();
  event.stopPropagation();
  asked = { button, meaning: meaningOf(button) };
  show(words, true);
}

function answer({ target }) {
  const choice = target.closest("button")?.value;
  if (!choice) return;
  if (choice !== "yes") return stage.close();
  // The page may have been redrawn meanwhile, and that very element may do something else by now.
  const buttons = [asked.button, ...document.querySelectorAll(ASKING)];
  agreed = buttons.find((button) => button.isConnected && !button.disabled && meaningOf(button) === asked.meaning);
  if (!agreed) return show(question.dataset.overtaken, false);
  stage.close();
  agreed.click();
  agreed = null;
}

document.addEventListener("click", ask, true);
question.addEventListener("click", answer);
document.documentElement.classList.add("asks-first");

// A lesson or a puzzle: the live table's own scripts, with no room behind them.

import "./table/panels.js";
import "./table/plays.js";
import "./table/effects.js";
import "./table/gestures.js";
import "./table/turn.js";
import "./table/second-tap.js";
import { csrfToken } from "./forms.js";
import { answerWith } from "./table/asking.js";
import { onChange, page, show, state, tellIfFailed, toast } from "./table/screen.js";
import { holdReloadWhile, noteBuild } from "./upgrade.js";

const PLAY_MS = 900;
const PASS_MS = 550;
const SLOW_MS = 2500;
const GIVE_UP_MS = 15000;

const words = document.getElementById("network-words").dataset;
let onward = null;
let busy = false;

/** Resolves to the answer, or to null. */
async function post(fields) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), GIVE_UP_MS);
  try {
    const body = new URLSearchParams({ ...fields, line: state.line ?? "" });
    const request = { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body };
    const response = await fetch(`${state.address}act/`, { ...request, signal: abort.signal });
    noteBuild(response.headers.get("X-Build"));
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function submit(fields) {
  if (busy) return { lost: true };
  busy = true;
  toast("");
  const slow = setInterval(toast, SLOW_MS, words.slow);
  const answer = await post(fields);
  clearInterval(slow);
  busy = false;
  toast(answer ? "" : words.lost);
  if (!answer) return { lost: true };
  if (answer.error) return answer;
  onward = answer.onward;
  actOut(answer.frames);
  return { done: true };
}

function actOut([{ header, html }, ...rest]) {
  show(header, html);
  if (rest.length) setTimeout(actOut, state.effects?.call[0] === "pass" ? PASS_MS : PLAY_MS, rest);
  else document.querySelector("#onward, #sheet-footer [data-testid=practice]")?.focus({ preventScroll: true });
}

answerWith(async ({ action, cards }) => {
  if (action === "play" || action === "pass") return submit({ action, cards });
  return (await post({ action, cards })) ?? { lost: true };
});

document.getElementById("desk").addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-choice]")?.dataset.choice;
  if (choice) submit({ action: "answer", choice }).then(tellIfFailed);
  else if (target.closest("#onward")) show(onward.header, onward.html);
});

onChange((before) => {
  page.classList.toggle("shows-sheet", state.sheet);
  if (!before.address || state.address === before.address) return;
  // A reload, Back and the language switch all come to the step that is showing.
  history.replaceState(null, "", state.address);
  document.querySelector("#menu [name=next]").value = state.address;
});

holdReloadWhile(() => busy || !(state.mine || state.sheet));
show(JSON.parse(document.getElementById("first-frame").textContent));

// The chat and the dialogs. None is modal: the desk stays above whichever is open, and can be tapped.

import { question, stageQuestionsWith } from "../question.js";
import { onChange, page } from "./screen.js";

const STILL_TYPING_MS = 5000;
const FOCUSABLE = 'a[href], button:enabled, input:enabled, select:enabled, summary, [tabindex="0"]';

const desk = document.getElementById("desk");
const chat = document.getElementById("chat");
const chatToggle = document.getElementById("chat-toggle");
const loaded = document.getElementById("panel-body");
let current = null;
let typedAt = -Infinity;

// A lesson's table has no chat.
const isChat = (panel) => panel?.id === "chat";

export function isPanelOpen() {
  return current !== null;
}

/** A question is waiting for its answer, or a message is being typed. */
export function isPanelInUse() {
  const field = isChat(current) && document.activeElement.closest("input");
  return current === question || Boolean(field && (field.value || performance.now() - typedAt < STILL_TYPING_MS));
}

export function closePanel() {
  openPanel(null);
}

function openPanel(panel) {
  const hadFocus = isChat(current) && chat.contains(document.activeElement);
  current?.close?.();
  current = panel;
  page.classList.toggle("panel-open", panel !== null);
  page.classList.toggle("chat-open", isChat(panel));
  chatToggle?.setAttribute("aria-expanded", isChat(panel));
  document.dispatchEvent(new Event("panel-change"));
  makeRoomForDesk();
  if (isChat(panel)) chat.focus();
  else if (panel) panel.show();
  else if (hadFocus) chatToggle.focus();
}

function makeRoomForDesk() {
  // With its keyboard up, an iPhone shows only part of the page.
  document.body.style.setProperty("--view-top", `${window.visualViewport?.offsetTop ?? 0}px`);
  document.body.style.setProperty("--desk-height", `${desk.offsetHeight}px`);
}

/** The Tab key goes round the panel, and any vote above it. */
function keepFocusInside(event) {
  const isShown = (stop) =>
    stop.getClientRects().length && (stop.matches("summary") || !stop.closest("details:not([open])"));
  const stops = [...current.querySelectorAll(FOCUSABLE), ...desk.querySelectorAll("#banner button")].filter(isShown);
  if (event.shiftKey) stops.reverse();
  event.preventDefault();
  stops[(stops.indexOf(document.activeElement) + 1) % stops.length].focus();
}

document.addEventListener("click", (event) => {
  const { open, close } = event.target.closest("[data-open], [data-close]")?.dataset ?? {};
  if (open === "panel") loaded.textContent = loaded.dataset.loading;
  if (open) openPanel(document.getElementById(open));
  else if (close !== undefined) closePanel();
});

document.addEventListener("keydown", (event) => {
  if (current && event.key === "Escape" && !event.isComposing) {
    event.stopImmediatePropagation();
    closePanel();
  } else if (current && event.key === "Tab") {
    keepFocusInside(event);
  }
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const isWaiting = ctx.target === loaded && loaded.textContent === loaded.dataset.loading;
  if (isWaiting && ctx.response?.status !== 200) loaded.textContent = loaded.dataset.lost;
});

chat?.addEventListener("input", () => (typedAt = performance.now()));
stageQuestionsWith(() => openPanel(question), closePanel);
document.addEventListener("panel-done", closePanel, true);
// At once, so that what it moves is seen to have moved, and is held.
onChange(() => current && makeRoomForDesk());
new ResizeObserver(makeRoomForDesk).observe(desk);
window.visualViewport?.addEventListener("scroll", makeRoomForDesk);

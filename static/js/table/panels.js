// The chat and the dialogs. None is modal: the desk stays above whichever is open, and can be tapped.

import { page } from "./screen.js";

const desk = document.getElementById("desk");
const chat = document.getElementById("chat");
const chatToggle = document.getElementById("chat-toggle");
const loaded = document.getElementById("panel-body");
let current = null;

// A lesson's table has no chat.
const isChat = (panel) => panel?.id === "chat";

export function isPanelOpen() {
  return current !== null;
}

export function isTyping() {
  return isChat(current) && document.activeElement.matches("input") && document.activeElement.value !== "";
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
  makeRoomForDesk();
  if (isChat(panel)) chat.focus();
  else if (panel) panel.show();
  else if (hadFocus) chatToggle.focus();
}

function makeRoomForDesk() {
  // With its keyboard up, an iPhone shows only part of the page.
  page.style.setProperty("--view-top", `${window.visualViewport?.offsetTop ?? 0}px`);
  page.style.setProperty("--desk-height", `${desk.offsetHeight}px`);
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
  }
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const isWaiting = ctx.target === loaded && loaded.textContent === loaded.dataset.loading;
  if (isWaiting && ctx.response?.status !== 200) loaded.textContent = loaded.dataset.lost;
});

document.addEventListener("panel-done", closePanel, true);
new ResizeObserver(makeRoomForDesk).observe(desk);
window.visualViewport?.addEventListener("scroll", makeRoomForDesk);

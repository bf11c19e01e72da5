// The chat's input is outside every slot that the server redraws, so half-typed text is never touched.

import { send } from "./connection.js";
import { onPreferences, prefers } from "./preferences.js";
import { onChange, page, toast } from "./screen.js";

const log = document.getElementById("chat-log");
const input = document.getElementById("chat-input");
const bubble = document.getElementById("chat-bubble");
let newest = log.lastElementChild?.id;
let bubbleTimer;
let sending = false;

function setOpen(open) {
  page.classList.toggle("chat-open", open);
  page.classList.remove("chat-unread");
  document.getElementById("chat-toggle").setAttribute("aria-expanded", open);
  log.scrollTop = log.scrollHeight;
  if (open) document.getElementById("chat").focus();
}

// A half-typed message outlives a reload, such as the one after an upgrade.
const DRAFT = `draft:${page.dataset.address}:${input.dataset.keepsDraft}`;
try {
  input.value ||= sessionStorage.getItem(DRAFT) ?? "";
  sessionStorage.removeItem(DRAFT);
  window.addEventListener("pagehide", () => sessionStorage.setItem(DRAFT, input.value));
} catch {
  // Storage can be switched off; then a reload waits until the message is sent.
  delete input.dataset.keepsDraft;
}

input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = input.value;
  if (sending || !text.trim()) return;
  sending = true;
  const reply = await send({ action: "say", text });
  sending = false;
  toast(reply.error ?? "");
  if (reply.done && input.value.startsWith(text)) input.value = input.value.slice(text.length);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("#chat-toggle")) setOpen(!page.classList.contains("chat-open"));
  else if (event.target.closest("#chat-close, #chat-turn, #phrases button")) setOpen(false);
});

document.getElementById("chat").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) setOpen(false);
});

onChange((before) => {
  const line = log.lastElementChild;
  if (line?.id !== newest || !before.screen) log.scrollTop = log.scrollHeight;
  if (!line || line.id === newest) return;
  newest = line.id;
  if (prefers("mute_chat") || log.offsetParent) return;
  page.classList.toggle("chat-unread", !line.classList.contains("mine"));
  bubble.textContent = line.querySelector(".said").textContent;
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => bubble.replaceChildren(), 4000);
});

const applyMute = () => page.classList.toggle("chat-muted", prefers("mute_chat"));
onPreferences(applyMute);
applyMute();

// The chat's input is outside every slot that the server redraws, so half-typed text is never touched.

import { send } from "./connection.js";
import { onPreferences, prefers } from "./preferences.js";
import { onChange, page, tellIfFailed, toast } from "./screen.js";
import { say } from "./voice.js";

const log = document.getElementById("chat-log");
const input = document.getElementById("chat-input");
const bubble = document.getElementById("chat-bubble");
let newest = log.lastElementChild?.id;
let bubbleTimer;
let sending = false;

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
  // Or what is typed next would go to the button.
  input.focus();
  const text = input.value;
  if (sending || !text.trim()) return;
  sending = true;
  toast("");
  const reply = await send({ action: "say", text });
  sending = false;
  tellIfFailed(reply);
  if (reply.done && input.value.startsWith(text)) input.value = input.value.slice(text.length);
});

document.getElementById("chat").addEventListener("focus", () => {
  page.classList.remove("chat-unread");
  log.scrollTop = log.scrollHeight;
});

// After a click on a phrase or in the log, typing still goes into the message.
document.getElementById("chat").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (/^\S$|^Process$/.test(key) && !ctrlKey && !metaKey) input.focus();
});

onChange((before) => {
  const line = log.lastElementChild;
  if (line?.id !== newest || !before.screen) log.scrollTop = log.scrollHeight;
  if (!line || line.id === newest) return;
  newest = line.id;
  if (prefers("mute_chat")) return;
  if (line.dataset.clip) say([line.dataset.clip, line.dataset.words]);
  if (log.offsetParent && log.getBoundingClientRect().bottom < innerHeight) return;
  page.classList.toggle("chat-unread", !line.classList.contains("mine"));
  bubble.textContent = line.querySelector(".said").textContent;
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => bubble.replaceChildren(), 4000);
});

const applyMute = () => page.classList.toggle("chat-muted", prefers("mute_chat"));
onPreferences(applyMute);
applyMute();

// The chat's input is outside every slot that the server redraws, so half-typed text is never touched.

import { showBubble } from "./bubbles.js";
import { send } from "./connection.js";
import { onPreferences, prefers } from "./preferences.js";
import { onChange, page, tellIfFailed, toast } from "./screen.js";
import { hearInTurn } from "./talk.js";
import { actOutThrow } from "./throwing.js";
import { say } from "./voice.js";

// After a lost connection, the earlier ones are only to be read.
const MOST_AT_ONCE = 4;

const log = document.getElementById("chat-log");
const input = document.getElementById("chat-input");
// Not just the newest: an onlooker's lines arrive late, among earlier ones.
const known = new Set([...log.children].map((line) => line.id));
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

function tellOf(line) {
  const { clip, words, person, speech, thing } = line.dataset;
  const isMine = line.classList.contains("mine");
  const isInSight = log.offsetParent && log.getBoundingClientRect().bottom < innerHeight;
  if (thing && actOutThrow(line.dataset)) return;
  if (clip) say([clip, words], person);
  if (speech && !isMine) hearInTurn(line);
  if (!isInSight) page.classList.toggle("chat-unread", !isMine);
  showBubble(line, isInSight);
}

onChange((before) => {
  const fresh = [...log.children].filter((line) => !known.has(line.id));
  if (fresh.length || !before.screen) log.scrollTop = log.scrollHeight;
  for (const line of fresh) known.add(line.id);
  if (!prefers("mute_chat")) fresh.slice(-MOST_AT_ONCE).forEach(tellOf);
});

const applyMute = () => page.classList.toggle("chat-muted", prefers("mute_chat"));
onPreferences(applyMute);
applyMute();

// Voice messages: holding the button to send one, and hearing those of the others, one after another.
import { cancelRecording, holdToRecord, sendSound, words } from "../recorder.js";
import { fetchClip, isRunning, keepOn, onSpeaker, playClip } from "../speaker.js";
import { holdReloadWhile } from "../upgrade.js";
import { prefers } from "./preferences.js";
import { onChange, page, state, toast } from "./screen.js";

// One that has waited this long for its turn, or for a first tap, is left in the chat.
const STALE_MS = 120000;
const FAULT_MS = 9000;

const [button, status, again] = ["talk", "talking", "talk-again"].map((id) => document.getElementById(id));
const address = `${page.dataset.address}talk/`;
const clips = new Map();
let unsent = null;
let sending = Promise.resolve();
let queue = [];
let playing = null;

const isRecording = () => page.classList.contains("recording");

function resume() {
  moveButton();
  playNext();
}

function send(sound) {
  sending = sending.then(async () => {
    status.textContent ||= words.sending;
    const { error, lost } = await sendSound(address, sound);
    if (!isRecording()) status.textContent = "";
    if (error) toast(error, FAULT_MS);
    if (lost) [unsent, again.hidden] = [sound, false];
  });
}

holdToRecord(button, {
  mostSeconds: Number(button.dataset.mostSeconds),
  async onPress() {
    toast("");
    again.hidden = true;
    if (playing) queue.unshift(playing.clip);
    playing?.source?.stop();
    playing = null;
    const { error, lost } = await sendSound(address, undefined, "GET");
    if (!error || lost) return;
    cancelRecording();
    toast(error, FAULT_MS);
  },
  tell(text) {
    status.textContent = text;
    page.classList.toggle("recording", Boolean(text));
    if (!text) resume();
  },
  fail: (why) => toast(why, FAULT_MS),
  done: send,
});

again.addEventListener("click", () => {
  again.hidden = true;
  toast("");
  send(unsent);
});
holdReloadWhile(() => status.textContent || !again.hidden);

/** There is one button. It is in the chat while that shows, and otherwise above the felt. */
function moveButton() {
  const isInChat = state.screen === "waiting" || page.classList.contains("chat-open");
  const place = document.getElementById(isInChat ? "talk-in-chat" : "talk-in-tools");
  if (!isRecording() && button.parentElement !== place) place.append(button);
}
document.addEventListener("panel-change", moveButton);

function clipOf(id) {
  if (!clips.has(id)) {
    const clip = fetchClip(`${page.dataset.address}speech/${id}/`);
    clip.catch(() => clips.delete(id));
    clips.set(id, clip);
  }
  return clips.get(id);
}

const clipIn = (line) => ({ id: line.dataset.speech, person: line.dataset.person, at: Date.now() });

export function hearInTurn(line) {
  if (!prefers("sound")) return;
  queue.push(clipIn(line));
  // Fetched meanwhile, so that it follows the one before without a gap.
  if (isRunning()) clipOf(line.dataset.speech);
  playNext();
}

async function playNext() {
  queue = queue.filter((clip) => Date.now() - clip.at < STALE_MS);
  markSpeaker();
  if (playing || !queue.length || !isRunning() || isRecording()) return;
  const mine = { clip: queue.shift() };
  playing = mine;
  try {
    const buffer = await clipOf(mine.clip.id);
    if (playing !== mine) return;
    mine.source = playClip(buffer);
    markSpeaker();
    await new Promise((resolve) => (mine.source.onended = resolve));
  } catch (fault) {
    toast(fault.words ?? words.unplayed);
  }
  if (playing === mine) playing = null;
  playNext();
}
onSpeaker(playNext);

/** A redrawing takes the marks off, and this puts them back too. */
function markSpeaker() {
  const { id, person } = (playing?.source && playing.clip) || {};
  for (const each of document.querySelectorAll("[data-person]")) {
    const isIt = each.matches("#chat-log p") ? id && each.dataset.speech === id : each.dataset.person === person;
    each.toggleAttribute("data-speaking", Boolean(isIt));
  }
}

document.getElementById("chat-log").addEventListener("click", async ({ target }) => {
  if (!target.closest("[data-testid=voice-message]")) return;
  const [clip, before] = [clipIn(target.closest("p")), playing];
  playing = null;
  before?.source?.stop();
  await keepOn();
  if (before?.clip.id !== clip.id) queue.unshift(clip);
  playNext();
});

onChange(() => {
  moveButton();
  markSpeaker();
});

// A member's page hears of calls and of changes to her clubs: by a socket, or by polling while that does not deliver.
// It is told only versions. A part with `data-follows` fetches itself when its own is another.
import "./ring.js";

const TICK_MS = 2500;
const HIDDEN_POLL_MS = 15000;
// The server sends a frame well within these.
const SILENCE_MS = 16000;
const HIDDEN_SILENCE_MS = 40000;

const { address, page } = document.getElementById("calls").dataset;
const kind = () => (document.hidden ? "hidden" : page);

let versions = {};
// By part: the version for which it was last fetched. The answer may well be of a later one.
let fetchedFor = {};
const fetching = new Map();

let socket = null;
let delivering = false;
let heardAt = 0;
let retryAt = 0;
let failures = 0;
let polledAt = 0;
let isGone = false;

function catchUp() {
  for (const part of document.querySelectorAll("[data-follows]")) {
    const { follows } = part.dataset;
    const shown = part.querySelector("[data-version]")?.dataset.version ?? "";
    if (fetching.has(part) || [undefined, shown, fetchedFor[follows]].includes(versions[follows])) continue;
    fetching.set(part, versions[follows]);
    htmx.trigger(part, "news");
  }
}

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const part = ctx.sourceElement;
  if (!fetching.has(part)) return;
  const hasCome = ctx.response?.status === 200;
  if (hasCome) fetchedFor[part.dataset.follows] = fetching.get(part);
  fetching.delete(part);
  if (hasCome) catchUp();
});

function hear(news) {
  [versions, fetchedFor, isGone] = [news, {}, Boolean(news.gone)];
  catchUp();
}

function open() {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  heardAt = Date.now();
  try {
    socket = new WebSocket(`${scheme}://${location.host}${address}socket/?page=${kind()}`);
  } catch {
    return drop();
  }
  socket.onmessage = ({ data }) => {
    [delivering, failures, heardAt] = [true, 0, Date.now()];
    // Answered here and not on a timer, which a hidden tab would slow down.
    socket.send(kind());
    hear(JSON.parse(data));
  };
  socket.onclose = drop;
}

function drop() {
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  [socket, delivering] = [null, false];
  retryAt = Date.now() + Math.min(60000, 1000 * 2 ** failures++) * (0.5 + Math.random());
}

async function poll() {
  polledAt = Date.now();
  try {
    const response = await fetch(`${address}?page=${kind()}`, { cache: "no-store" });
    if (response.status === 200 && !delivering) hear(await response.json());
  } catch {
    // The next one tries again.
  }
}

function tick() {
  const now = Date.now();
  if (isGone) return;
  if (socket && now - heardAt > (document.hidden ? HIDDEN_SILENCE_MS : SILENCE_MS)) drop();
  if (!delivering && now - polledAt > (document.hidden ? HIDDEN_POLL_MS : 0)) poll();
  if (!socket && now >= retryAt) open();
  catchUp();
}

// Whatever was open may have died while the phone slept. A new socket can't have, and is told the news at once.
function reopen() {
  drop();
  failures = 0;
  open();
}

document.addEventListener("visibilitychange", () => (document.hidden ? delivering && socket.send(kind()) : reopen()));
window.addEventListener("online", reopen);
window.addEventListener("pagehide", drop);
setInterval(tick, TICK_MS);
open();

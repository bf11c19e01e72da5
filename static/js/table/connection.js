// The link to the room: a WebSocket while it delivers, and polling whenever it does not.
// Nothing is ever queued: a tap is sent now or not at all, and the reply says which.

import { csrfToken } from "../forms.js";
import { beforeChange } from "../holding.js";
import { holdReloadWhile, noteBuild } from "../upgrade.js";
import { showAsked, showNotice } from "./notice.js";
import { page, readFrame, setServerTime, show } from "./screen.js";

const SILENCE_MS = 8000;
const CONNECT_MS = 5000;
const POLL_MS = 1000;
const BUSY_MS = 3000;
const ANSWER_BEAT_MS = 5000;

const address = page.dataset.address;
const { unsent, unanswered } = document.getElementById("offline").dataset;
const replies = new Map();
let lastId = 0;
let shown = { revision: -1, now: 0 };
let heard = { at: Date.now(), serverTime: 0 };
// Empty, or whose fault it is that nothing can be sent: "network" or "server".
let offline = "";
let leaving = false;
let exit = address;

let socket = null;
let delivering = false;
let giveUpAt = 0;
let retryAt = 0;
let failures = 0;
let sentAt = 0;
let pollAt = Date.now() + POLL_MS;
let quietUntil = 0;
let posting = 0;

// A reload with no connection would leave the browser's error page in place of the table.
holdReloadWhile(() => offline || replies.size > 0 || posting > 0);

export function start(header) {
  receive({ header });
  tick();
  setInterval(tick, 250);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  // The first "pageshow" comes with the page itself, before any socket has delivered.
  window.addEventListener("pageshow", (event) => (event.persisted || delivering || offline) && wake());
  window.addEventListener("online", wake);
  window.addEventListener("offline", () => {
    drop();
    setOffline("network");
  });
}

// A page that is being sent away gets no reply either, and has lost nothing.
const lost = (words) => ({ lost: true, error: leaving ? "" : words });

/** Resolves to the server's reply, or to one that says that it is `lost`. */
export function send(fields) {
  if (offline || Date.now() - heard.at > SILENCE_MS) return Promise.resolve(lost(unsent));
  const id = ++lastId;
  const body = JSON.stringify({ ...fields, id, heard: heard.serverTime });
  if (!delivering) {
    const headers = { "X-CSRFToken": csrfToken(), "Content-Type": "application/json" };
    posting++;
    return request("act", { method: "POST", headers, body }).then((header) => {
      posting--;
      return header?.reply ?? lost(unanswered);
    });
  }
  transmit(body);
  return new Promise((resolve) => replies.set(id, resolve));
}

/** For a request after which this page has no place in the room: it goes to the lobby or the club. */
export function takeTheWayOut() {
  exit = page.dataset.wayOut;
}

function receive({ header, html }) {
  if (header.gone) {
    if (!leaving) location.assign(exit);
    leaving = true;
    return;
  }
  noteBuild(header.build);
  const isNewer = header.revision > shown.revision;
  // An old frame that was overtaken must not set the clock back. A server whose own clock went back must.
  if (header.now > heard.serverTime || !header.state || isNewer) setServerTime(header.now);
  heard = { at: Date.now(), serverTime: header.now };
  setOffline(header.trouble ? "server" : "");
  if ("notice" in header) showNotice(header.notice);
  if ("asked" in header) showAsked(header.asked);
  const isWhole = header.state && header.after == null;
  if (isWhole ? isNewer || header.now >= shown.now : header.state && header.after === shown.revision) {
    shown = header;
    const afterChange = beforeChange(header.reply?.done);
    show(header, html);
    afterChange();
  } else if (isNewer) {
    transmit('{"action":"sync"}');
  }
  replies.get(header.reply?.id)?.(header.reply);
  replies.delete(header.reply?.id);
}

function setOffline(fault) {
  if (fault === offline) return;
  offline = fault;
  const notice = document.getElementById("offline");
  notice.hidden = !fault;
  notice.firstElementChild.textContent = notice.firstElementChild.dataset[fault] ?? "";
}

function tick() {
  const now = Date.now();
  if (leaving) return;
  if (socket && now > giveUpAt) drop();
  if (now - heard.at > SILENCE_MS) setOffline("network");
  if (!socket && now >= retryAt) open();
  if (!delivering && now >= Math.max(pollAt, quietUntil)) poll();
}

function wake() {
  // Whatever was open may have died while the phone slept, kept-alive HTTP connections too. A new socket can't have.
  drop();
  failures = retryAt = pollAt = quietUntil = 0;
  tick();
}

function open() {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  giveUpAt = Date.now() + CONNECT_MS;
  try {
    // Not `lang`, which a browser changes when it translates the page.
    const query = `language=${document.documentElement.dataset.language}`;
    socket = new WebSocket(`${scheme}://${location.host}${address}socket/?${query}`);
  } catch {
    drop();
    return;
  }
  socket.onmessage = (event) => {
    delivering = true;
    failures = 0;
    giveUpAt = Date.now() + SILENCE_MS;
    receive(readFrame(event.data));
    // Answered here and not on a timer, which a tab in the background would slow down.
    if (Date.now() - sentAt > ANSWER_BEAT_MS) transmit('{"action":"beat"}');
  };
  socket.onclose = () => {
    if (delivering) pollAt = 0;
    drop();
  };
}

function drop() {
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = null;
  delivering = false;
  // Spread out, so that a server that comes back is not met by every page at once.
  retryAt = Date.now() + Math.min(15000, 500 * 2 ** failures++) * (0.5 + Math.random());
  for (const resolve of replies.values()) resolve(lost(unanswered));
  replies.clear();
}

function transmit(text) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  sentAt = Date.now();
  socket.send(text);
}

async function poll() {
  // A request that hangs does not hold up the next for long.
  pollAt = Date.now() + 2 * POLL_MS;
  const wasOffline = offline;
  if ((await request("poll")) && wasOffline) failures = retryAt = 0;
  pollAt = Math.min(pollAt, Date.now() + POLL_MS);
}

async function request(kind, options = {}) {
  const startedAt = Date.now();
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), 6000);
  try {
    const url = `${address}${kind}/?revision=${shown.revision}`;
    const response = await fetch(url, { ...options, signal: abort.signal, cache: "no-store" });
    noteBuild(response.headers.get("X-Build"));
    if (response.status === 204) {
      // The server is there, and too busy to answer.
      quietUntil = Date.now() + BUSY_MS * (1 + Math.random());
      retryAt = Math.min(retryAt, quietUntil);
      return null;
    }
    if (response.status >= 500) {
      heard.at = Date.now();
      setOffline("server");
      return null;
    }
    const frame = response.status === 404 ? { header: { gone: true } } : readFrame(await response.text());
    receive(frame);
    return frame.header;
  } catch {
    if (heard.at <= startedAt) setOffline("network");
    return null;
  } finally {
    clearTimeout(timer);
  }
}

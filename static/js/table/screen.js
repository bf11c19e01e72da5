// Puts frames from the server on the page, and tells the other scripts.

export const page = document.getElementById("live");
export const state = {};

const listeners = [];
let clockOffset = 0;

export function serverNow() {
  return Date.now() + clockOffset;
}

export function setServerTime(now) {
  clockOffset = now - Date.now();
}

/** The listener gets the state as it was before. */
export function onChange(listener) {
  listeners.push(listener);
}

export function readFrame(text) {
  const end = text.indexOf("-->");
  return { header: JSON.parse(text.slice("<!--".length, end)), html: text.slice(end + "-->".length) };
}

export function show(header, html = "") {
  const before = { ...state };
  if (header.after == null) for (const key of Object.keys(state)) delete state[key];
  Object.assign(state, header.state);
  const parts = document.createElement("template");
  parts.innerHTML = html;
  for (const part of parts.content.children) {
    const target = document.getElementById(part.id);
    // A morph keeps focus, scrolling and the cards that are raised.
    if (target) htmx.swap({ sourceElement: page, target, text: part.innerHTML, swap: "innerMorph swapEmpty:true" });
  }
  for (const key of ["screen", "players", "watching", "turn", "mine", "asks", "seconds", "chat", "counter", "knocking"])
    page.dataset[key] = state[key] ?? "";
  page.classList.add("awake");
  for (const listener of listeners) listener(before);
}

let toastTimer;

export function toast(text, ms = 5000) {
  document.getElementById("toast").textContent = text;
  page.classList.toggle("has-toast", Boolean(text));
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(toast, ms, "");
}

/** Says why a request came to nothing. One that was lost is told of late, so it stays for longer. */
export function tellIfFailed({ error, lost }) {
  if (error) toast(error, lost ? 15000 : undefined);
}

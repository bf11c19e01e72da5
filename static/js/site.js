// What every page has: copying a link, the size of its text, and polls.

import "./copy.js";
import "./forms.js";
import "./question.js";
import "./times.js";
import "./upgrade.js";

// Drafts and the raised cards are kept through a reload. They must not wait for whoever has the phone next.
const { player } = document.documentElement.dataset;
try {
  for (const storage of [sessionStorage, localStorage]) {
    if ((storage.getItem("player") || player) !== player) storage.clear();
    storage.setItem("player", player);
  }
} catch {
  // With storage switched off, nothing was kept.
}

document.addEventListener("change", ({ target }) => {
  if (target.name === "large_text") document.documentElement.classList.toggle("large-text", target.checked);
});

// From iOS 26, an icon on the home screen opens as an app with cookies of its own.
if (navigator.standalone) document.getElementById("own-cookies")?.removeAttribute("hidden");

function paintPicture() {
  const frame = document.querySelector("[data-picture]");
  if (frame) import("./picture.js").then(({ paint }) => paint(frame));
}

document.addEventListener("htmx:after:swap", paintPicture);
paintPicture();

function showWhatIsOfUse() {
  for (const part of document.querySelectorAll("[data-only-with]"))
    part.hidden = !document.querySelector(part.dataset.onlyWith);
}
document.addEventListener("htmx:after:swap", showWhatIsOfUse);
showWhatIsOfUse();

// Nobody reads a hidden tab.
document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && event.detail.ctx.sourceEvent?.type === "every") event.preventDefault();
});

// On a slow network, a second poll that was told to move on would start the same navigation over, for ever.
const MOVING_ON_MS = 30000;
let quietUntil = 0;

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const { headers } = ctx.response;
  if (headers.has("HX-Refresh") || headers.has("HX-Redirect")) quietUntil = Date.now() + MOVING_ON_MS;
});
document.addEventListener("htmx:before:request", (event) => Date.now() < quietUntil && event.preventDefault());
window.addEventListener("pageshow", () => (quietUntil = 0));

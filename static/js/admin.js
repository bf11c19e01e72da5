// What the admin's pages add to Django's.

import "./copy.js";

// A backup or a trial takes seconds, and its button would seem dead.
document.addEventListener("submit", ({ target }) => {
  const button = target.querySelector("[data-busy]");
  if (!button) return;
  const label = button.textContent;
  button.textContent = button.dataset.busy;
  button.disabled = true;
  addEventListener("pagehide", () => Object.assign(button, { textContent: label, disabled: false }), { once: true });
});

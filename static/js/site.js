// What every page has: copying a link, the size of its text, and asking before something that can't be undone.

import "./upgrade.js";

function copy(button) {
  // The clipboard API is missing on plain http, and this works everywhere.
  const field = document.getElementById(button.dataset.copy);
  field.focus();
  field.setSelectionRange(0, field.value.length);
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
}

document.addEventListener(
  "click",
  (event) => {
    const question = event.target.closest("[data-confirm]")?.dataset.confirm;
    if (question && !window.confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

document.addEventListener("change", ({ target }) => {
  if (target.name === "large_text") document.documentElement.classList.toggle("large-text", target.checked);
});

// A second tap on a slow network must not make a second room, or a second guest.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (Date.now() - Number(form.dataset.sentAt ?? 0) < 4000) event.preventDefault();
  else form.dataset.sentAt = Date.now();
});

// Said before the upload, which can take minutes on a poor network.
document.addEventListener("change", ({ target }) => {
  const { mostBytes, tooLarge } = target.dataset;
  if (mostBytes) target.setCustomValidity(target.files[0]?.size > Number(mostBytes) ? tooLarge : "");
});

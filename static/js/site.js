// What every page has: copying a link, the size of its text, and asking before something that can't be undone.

import "./forms.js";
import "./times.js";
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

function paintPicture() {
  const frame = document.querySelector("[data-picture]");
  if (frame) import("./picture.js").then(({ paint }) => paint(frame));
}

document.addEventListener("htmx:after:swap", paintPicture);
paintPicture();

// A button with `data-copy` copies the field that it names.

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  // The clipboard API is missing on plain http, and this works everywhere.
  const field = document.getElementById(button.dataset.copy);
  field.focus();
  field.setSelectionRange(0, field.value.length);
  if (!document.execCommand("copy")) return;
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  field.addEventListener("change", () => (button.textContent = button.dataset.label), { once: true });
});

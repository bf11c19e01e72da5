// Presets, and hiding the options that the server says have no effect.

function hideUnused() {
  const unused = document.querySelector("[data-without-effect]")?.dataset.withoutEffect.split(" ") ?? [];
  for (const row of document.querySelectorAll("[data-option]")) row.hidden = unused.includes(row.dataset.option);
}

function optionsOf(button) {
  return Object.entries(JSON.parse(button.dataset.preset)).filter(([name]) => button.form.elements[name]);
}

function holds(field, value) {
  if (field instanceof RadioNodeList || field.type !== "checkbox") return field.value === String(value ?? "");
  return field.checked === value;
}

function hasEffect(form, name) {
  return !form.querySelector(`[data-option="${name}"]`)?.hidden;
}

function markPresets() {
  for (const button of document.querySelectorAll("[data-preset]")) {
    const options = optionsOf(button).filter(([name]) => hasEffect(button.form, name));
    button.setAttribute("aria-pressed", options.every(([name, value]) => holds(button.form.elements[name], value)));
  }
}

function unfold(field) {
  field.closest("details").open = true;
}

function refresh() {
  hideUnused();
  markPresets();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-preset]");
  if (!button) return;
  for (const [name, value] of optionsOf(button)) {
    const field = button.form.elements[name];
    if (field.type === "checkbox") field.checked = value;
    else field.value = value ?? "";
  }
  const { max_deals: mostDeals } = button.form.elements;
  if (mostDeals?.value && !("max_deals" in JSON.parse(button.dataset.preset))) unfold(mostDeals);
  button.dispatchEvent(new Event("change", { bubbles: true }));
});
// With no cap, the match needs a number of deals.
document.addEventListener("input", ({ target }) => {
  if (target.name === "cap" && target.value.normalize("NFKC").trim() === "0") unfold(target.form.elements.max_deals);
});
document.addEventListener("change", markPresets);
document.addEventListener("htmx:after:swap", refresh);
refresh();

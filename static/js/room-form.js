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
    button.setAttribute(
      "aria-pressed",
      options.every(([name, value]) => holds(button.form.elements[name], value)),
    );
  }
}

function unfold(field) {
  field.closest("details").open = true;
}

function refresh() {
  hideUnused();
  markPresets();
}

function fill(form, options) {
  for (const [name, value] of options) {
    const field = form.elements[name];
    if (field.type === "checkbox") field.checked = value;
    else field.value = value ?? "";
  }
  form.dispatchEvent(new Event("change", { bubbles: true }));
}

// After Back, a browser restores what was typed, but not what a preset filled in, nor the summary.
function keepThroughBack(form) {
  const key = `options ${location.pathname}`;
  const valueIn = ({ name, type, checked }) => [name, type === "checkbox" ? checked : form.elements[name].value];
  const fields = [...form.querySelectorAll("#main-options [name], #more-options [name]")];
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") sessionStorage.removeItem(key);
  const kept = JSON.parse(sessionStorage.getItem(key));
  // The browser has restored its part by then, and htmx, which fetches the summary, has started.
  if (kept) window.addEventListener("pageshow", () => setTimeout(fill, 0, form, kept), { once: true });
  form.addEventListener("change", () => sessionStorage.setItem(key, JSON.stringify(fields.map(valueIn))));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-preset]");
  if (!button) return;
  fill(button.form, optionsOf(button));
  const { max_deals: mostDeals } = button.form.elements;
  if (mostDeals?.value && !("max_deals" in JSON.parse(button.dataset.preset))) unfold(mostDeals);
});
// With no cap, the match needs a number of deals.
document.addEventListener("input", ({ target }) => {
  if (target.name === "cap" && target.value.normalize("NFKC").trim() === "0") unfold(target.form.elements.max_deals);
});
document.addEventListener("change", markPresets);
document.addEventListener("htmx:after:swap", refresh);
refresh();
try {
  document.querySelectorAll(".rules-form").forEach(keepThroughBack);
} catch {
  // Storage can be switched off; then Back restores only what the browser does.
}

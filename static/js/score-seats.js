// Seating the players of a match with real cards: as many fields as the rules have seats, and a tap for a member.

const form = document.getElementById("new-sheet");
const fields = [...form.querySelectorAll(".seat-names input")];
const sizes = JSON.parse(document.getElementById("sizes")?.textContent ?? "null");

function draw() {
  const size = Number(form.elements.players.value);
  fields.forEach((field, seat) => {
    field.disabled = field.parentElement.hidden = seat >= size;
  });
  document.getElementById("partners").hidden = size < fields.length;
  for (const button of form.querySelectorAll("[data-name]")) {
    button.setAttribute("aria-pressed", Boolean(seatOf(button.dataset.name)));
  }
}

function seatOf(name) {
  return fields.find((field) => !field.disabled && field.value.trim() === name);
}

form.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-name]")?.dataset.name;
  const field = name && (seatOf(name) ?? seatOf(""));
  if (!field) return;
  field.value = seatOf(name) ? "" : name;
  draw();
});
form.addEventListener("input", draw);
form.addEventListener("change", ({ target }) => {
  if (target.name === "rule_set") form.elements.players.value = sizes[target.value];
  draw();
});
window.addEventListener("pageshow", () => setTimeout(draw));
draw();

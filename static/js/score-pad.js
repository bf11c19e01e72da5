// Entering one deal of a match with real cards. What is entered stays on the phone until the server has it.

const PATIENCE_MS = 12000;

const pad = document.getElementById("pad");
const facts = JSON.parse(document.getElementById("pad-facts").textContent);
const all = (selector) => [...pad.querySelectorAll(selector)];
const [fault, earned, save] = ["#pad-fault", "#earned", "[data-saving]"].map((each) => pad.querySelector(each));
const sides = all("[name^=points]");
const { left, deal, replaces } = pad.elements;
const draftKey = `draft ${pad.dataset.sheet} ${replaces.value && deal.value} ${replaces.value}`;

/** Storage can be switched off. The page then keeps what it has only while it is open. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// `typed` holds a field's name and text, the latest last. A field that is not in it may follow from the others.
const draft = withStorage((storage) => JSON.parse(storage.getItem(draftKey)));
// One that was sent as an earlier deal has arrived, though its answer did not.
const isUnsaved = draft && (!draft.sentAs || draft.sentAs === deal.value);
const entry = isUnsaved ? draft : facts.entered;
let earner = null;

const isSettled = () => facts.orders.includes(entry.order.join(" "));
const numberIn = (text) => Number(text.normalize("NFKC")) || 0;
const forget = () => withStorage((storage) => storage.removeItem(draftKey));

function drawOrder() {
  all("[data-out]").forEach((button, seat) => {
    const place = entry.order.indexOf(seat);
    button.setAttribute("aria-pressed", place >= 0);
    button.lastElementChild.textContent = facts.places[place] ?? (isSettled() ? facts.last : "");
  });
}

function drawPoints() {
  const typed = new Map(entry.typed);
  const rest = Number(pad.dataset.inDeck) - [...typed.values()].reduce((sum, text) => sum + numberIn(text), 0);
  const open = sides.filter((field) => !typed.has(field.name));
  const follower = left && open.length <= 1 && rest >= 0 ? (open[0] ?? left) : null;
  for (const field of [...sides, left].filter(Boolean)) {
    field.classList.toggle("follows", field === follower);
    if (field !== document.activeElement) field.value = field === follower ? rest : (typed.get(field.name) ?? "");
  }
  document.getElementById("too-many").hidden = rest >= 0;
}

function drawBonuses() {
  all("[data-earner]").forEach((button, seat) => button.setAttribute("aria-pressed", seat === earner));
  document.getElementById("ranks").hidden = earner === null;
  earned.replaceChildren(
    ...entry.bonuses.map((bonus, at) => {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "button small" });
      button.textContent = `${facts.bonuses[bonus]} ✕`;
      button.setAttribute("aria-label", `${earned.dataset.remove}: ${facts.bonuses[bonus]}`);
      button.dataset.taken = at;
      return button;
    }),
  );
}

function keep(sentAs) {
  entry.sentAs = sentAs;
  withStorage((storage) => storage.setItem(draftKey, JSON.stringify(entry)));
}

function changed() {
  keep(entry.sentAs);
  fault.hidden = true;
  drawOrder();
  drawPoints();
}

/** A tap on a name that has a place takes it back from there on. Once all is settled, another name starts over. */
function tapOut(seat) {
  const place = entry.order.indexOf(seat);
  if (place >= 0) entry.order.length = place;
  else entry.order = isSettled() ? [seat] : [...entry.order, seat];
}

function type({ target: field }) {
  entry.typed = entry.typed.filter(([name]) => name !== field.name);
  if (field.value.trim()) entry.typed.push([field.name, field.value]);
  // With every field typed, none could follow. What is left over gives way to the sides, or the last side to it.
  if (entry.typed.length > sides.length) {
    const givesWay = field === left ? entry.typed[entry.typed.length - 2][0] : left.name;
    entry.typed = entry.typed.filter(([name]) => name !== givesWay);
  }
  changed();
}

function tap({ target }) {
  const { out, earner: seat, bonus, taken } = target.closest("button")?.dataset ?? {};
  if (out) tapOut(Number(out));
  else if (seat) earner = earner === Number(seat) ? null : Number(seat);
  else if (taken) entry.bonuses.splice(Number(taken), 1);
  else if (bonus) entry.bonuses.push(`${earner}:${bonus}`);
  else return;
  changed();
  drawBonuses();
}

async function send(event) {
  if (event.submitter?.name === "intent") return;
  event.preventDefault();
  if (save.disabled) return;
  document.activeElement.blur();
  drawPoints();
  const body = new URLSearchParams(new FormData(pad));
  body.set("order", entry.order.join(" "));
  body.set("bonuses", entry.bonuses.join(" "));
  const [label, giveUp] = [save.textContent, new AbortController()];
  Object.assign(save, { disabled: true, textContent: save.dataset.saving });
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  keep(deal.value);
  const answer = await fetch(pad.action, { method: "POST", body, signal: giveUp.signal }).catch(() => null);
  if (answer?.status === 204) {
    forget();
    location.replace(pad.dataset.sheet);
    return;
  }
  if (answer?.status === 422) keep(null);
  fault.textContent = (answer?.status === 422 && (await answer.text().catch(() => ""))) || fault.dataset.lost;
  fault.hidden = false;
  Object.assign(save, { disabled: false, textContent: label });
  save.scrollIntoView({ block: "nearest" });
  followTheSheet();
}

/** Another phone may have entered this deal, or ended the match. What is typed here goes on to the next. */
function followTheSheet() {
  const next = document.querySelector("[data-next-deal]").dataset.nextDeal;
  if (!replaces.value && !save.disabled && next !== deal.value) location.reload();
}

document.addEventListener("htmx:after:swap", followTheSheet);
document.getElementById("unsaved").hidden = !isUnsaved;
pad.addEventListener("click", tap);
pad.addEventListener("input", type);
pad.addEventListener("submit", send);
pad.addEventListener("focusin", ({ target }) => target.select?.());
pad.addEventListener("focusout", () => setTimeout(drawPoints));
document.getElementById("leave-as-it-was")?.addEventListener("click", forget);
drawOrder();
drawPoints();
drawBonuses();

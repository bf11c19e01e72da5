// A button never takes a tap that was aimed at what was in its place before: for a moment, it is held.

// From deciding on a tap to making it, for someone slow.
const REACH_MS = 1500;
/** Enough where the player's own tap brought the change, and only a second one can be on its way. */
export const SECOND_TAP_MS = 500;
const LEAST_OVERLAP_PX = 8;
// Not the microphone: a stray tap on it sends nothing, and a held one would lose all that is then said.
const HOLDABLE = "button:not(.card):not(#talk), a, summary, label.switch, #veil";
const AIMED_AT = 'button:not(.card), a, summary, label, input, select, #live.awake:not([data-turn=""]) #hand';

// By meaning, since the page may be redrawn with new elements meanwhile.
const heldUntil = new Map();
const usurpers = new Set();
const doubted = new Set();
let marked = [];
let vacated = [];
let timer;

/** The same for two elements if a tap on either does the same. */
export function meaningOf(element) {
  const hidden = [...(element.form?.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken])") ?? [])];
  const own = ["id", "name", "value", "href", "formaction", "hx-get"].map((name) => element.getAttribute(name));
  const sent = [element.form?.getAttribute("action"), ...hidden.map((field) => field.value)];
  return JSON.stringify([element.tagName, own, sent, { ...element.dataset, htmxPowered: null }]);
}

export const holdables = () => [...document.querySelectorAll(HOLDABLE)];

/** A redrawing takes the marks off, and this puts them back too. */
export function hold(elements, ms) {
  const now = performance.now();
  for (const meaning of elements.map(meaningOf))
    heldUntil.set(meaning, Math.max(now + ms, heldUntil.get(meaning) ?? 0));
  for (const [meaning, until] of heldUntil) if (until <= now) heldUntil.delete(meaning);
  for (const element of marked) element.removeAttribute("aria-disabled");
  marked = heldUntil.size ? holdables().filter((element) => heldUntil.has(meaningOf(element))) : [];
  for (const element of marked) element.setAttribute("aria-disabled", "true");
  clearTimeout(timer);
  if (heldUntil.size) timer = setTimeout(hold, Math.min(...heldUntil.values()) - now, [], 0);
}

/** Of all that a finger could reach just now. */
function places() {
  return [...document.querySelectorAll(AIMED_AT)].flatMap((element) => {
    const box = element.getBoundingClientRect();
    const onTop = box.width && document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return onTop && element.contains(onTop) ? [{ element, box, meaning: meaningOf(element) }] : [];
  });
}

function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.min(across, down) >= LEAST_OVERLAP_PX;
}

function without(some, others) {
  const isSame = (one, other) =>
    one.meaning === other.meaning && one.box.x === other.box.x && one.box.y === other.box.y;
  return some.filter((place) => !others.some((other) => isSame(place, other)));
}

/** Call it before the page changes, and what it returns afterwards. */
export function beforeChange(isByOwnTap = false) {
  const before = places();
  return () => {
    const [after, now] = [places(), performance.now()];
    const until = now + (isByOwnTap ? SECOND_TAP_MS : REACH_MS);
    vacated = [
      ...vacated.filter((old) => old.until > now),
      ...without(before, after).map((old) => ({ ...old, until })),
    ];
    for (const { element, box, meaning } of without(after, before)) {
      // One that ends a match waits wherever it comes: a finger may be bound for the bare felt.
      if ("waits" in element.dataset) hold([element], REACH_MS);
      for (const old of vacated.filter((each) => each.meaning !== meaning && overlap(each.box, box))) {
        hold([element], old.until - now);
        if ("waits" in element.dataset) usurpers.add(meaning);
      }
    }
    hold([], 0);
  };
}

/** Whether it has been kept from a tap that was meant for something else. The next may be that tap again. */
export const isDoubted = (button) => doubted.has(meaningOf(button));

function swallow(event) {
  // A click with no detail comes from a keyboard or a screen reader.
  if (!marked.includes(event.target.closest(HOLDABLE)) || (event.type === "click" && !event.detail)) return;
  const meaning = meaningOf(event.target.closest(HOLDABLE));
  if (usurpers.has(meaning)) doubted.add(meaning);
  event.preventDefault();
  event.stopImmediatePropagation();
}

window.addEventListener("pointerdown", swallow, true);
window.addEventListener("click", swallow, true);

const changes = new WeakMap();
document.addEventListener("htmx:after:request", ({ detail: { ctx } }) =>
  changes.set(ctx, beforeChange(ctx.sourceEvent?.isTrusted)),
);
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => changes.get(ctx)?.());

// Finds a place on the felt, near a face, that covers no card, button or vote.
const MUST_SHOW = `.seat-play .card, .play-name, .passed, .count, #pot, #hand, #desk, .score-board, #info, #counter,
  .tool, #talk, #face-card`;
const HAD_BETTER_SHOW = ".who, .badge .avatar";
const STEP_PX = 6;

const table = document.getElementById("table");

function boxesOf(selector, butFor) {
  const shown = [...table.querySelectorAll(selector)].filter((each) => each !== butFor && each.offsetWidth);
  return shown.map((each) => each.getBoundingClientRect());
}

function covered(boxes, left, top, width, height) {
  let area = 0;
  for (const box of boxes) {
    const across = Math.min(left + width, box.right) - Math.max(left, box.left);
    const down = Math.min(top + height, box.bottom) - Math.max(top, box.top);
    if (across > 0 && down > 0) area += across * down;
  }
  return area;
}

const gapTo = (box, left, top, width, height) =>
  Math.hypot(
    Math.max(left - box.right, 0, box.left - left - width),
    Math.max(top - box.bottom, 0, box.top - top - height),
  );

/** Returns false if there is none within `reach` pixels of that face's badge, and no nearer to another's. */
export function placeNear(element, face, reach) {
  const own = face.closest(".seat-badge").querySelector(".badge");
  const [felt, anchor, badge] = [table, face, own].map((each) => each.getBoundingClientRect());
  const others = reach < Infinity ? boxesOf(".badge", own) : [];
  const [hard, soft] = [boxesOf(MUST_SHOW, element), boxesOf(HAD_BETTER_SHOW)];
  const dear = [anchor, ...boxesOf(".bubble", element)];
  const { offsetWidth: width, offsetHeight: height } = element;
  const [x, y] = [anchor.left + anchor.width / 2, anchor.top + anchor.height / 2];
  let best = null;
  const lowest = Math.min(felt.bottom - height, badge.bottom + reach);
  for (let top = Math.max(felt.top, badge.top - reach - height); top <= lowest; top += 2) {
    const last = Math.min(felt.right - width - 2, badge.right + reach);
    for (let left = Math.max(felt.left + 2, badge.left - reach - width); left <= last; left += STEP_PX) {
      const gap = gapTo(badge, left, top, width, height);
      const askew = Math.hypot(left + width / 2 - x, top + height / 2 - y) / 5;
      if (gap > reach || gap + askew >= best?.cost || covered(hard, left, top, width, height)) continue;
      if (others.some((other) => gapTo(other, left, top, width, height) <= gap)) continue;
      const hidden = covered(soft, left, top, width, height) + 9 * covered(dear, left, top, width, height);
      const cost = gap + askew + hidden / 25;
      if (!best || cost < best.cost) best = { left, top, cost };
    }
  }
  if (!best) return false;
  element.style.left = `${best.left - felt.left}px`;
  element.style.top = `${best.top - felt.top + table.scrollTop}px`;
  const within = (value, most) => `${Math.min(Math.max(value, 0), most)}px`;
  element.style.setProperty("--tail-x", within(x - best.left, width));
  element.style.setProperty("--tail-y", within(y - best.top, height));
  return true;
}

/** Undefined for someone who has no seat, or while the seats don't show. */
export function faceWith(attribute, value) {
  const faces = [...table.querySelectorAll(".badge .avatar")].filter((face) => face.dataset[attribute] === value);
  return faces.find((face) => face.offsetWidth && getComputedStyle(face).visibility === "visible");
}

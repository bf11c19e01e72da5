// Things that move over the felt. They pass under the cards and take no tap.
const stillness = window.matchMedia("(prefers-reduced-motion: reduce)");
const layer = document.getElementById("flights");

export const isStill = () => stillness.matches;

/** Sends `piece` from the middle of one element to that of another. Resolves when it has arrived, and is gone. */
export function between(piece, from, to, { duration, delay = 0, turns = 0, endScale = 1 }) {
  const origin = layer.getBoundingClientRect();
  const [start, end] = [from, to].map((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [left + width / 2 - origin.left, top + height / 2 - origin.top];
  });
  const at = ([x, y], share, scale) => ({
    opacity: 1,
    transform: `translate(${x}px, ${y}px) translate(-50%, -50%) rotate(${turns * share}turn) scale(${scale})`,
  });
  const middle = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2 - 20];
  layer.append(piece);
  const path = [at(start, 0, 0.8), at(middle, 0.5, 1.25), at(end, 1, endScale)];
  const flight = piece.animate(path, { duration, delay, easing: "ease-in-out" });
  return new Promise((resolve) => (flight.onfinish = resolve)).then(() => piece.remove());
}

// What the server has said that some cards are: with the turn, or when asked. games/live/screen/turn_help.py has the keys.
import { onChange, state } from "./screen.js";
import { selectedCards } from "./selection.js";

const asked = new Map();
let given = new Map();

const sorted = (cards) => cards.split(" ").sort().join(" ");
const unpacked = ([label, kickers, laden]) => ({ legal: true, label, kickers, laden });

export function noteReading(cards, reading) {
  asked.set(sorted(cards), reading);
}

export function noteReadings(readings = {}) {
  for (const [cards, reading] of Object.entries(readings)) noteReading(cards, unpacked(reading));
}

/** Undefined while nothing is known of them. */
export function readingOfRaised() {
  const cards = sorted(selectedCards());
  const ranks = sorted(cards.replace(/[DCHS]\b/g, ""));
  const reading = given.has(cards) ? given.get(cards) : given.get(ranks);
  return asked.get(cards) ?? (reading ? unpacked(reading) : undefined);
}

onChange((before) => {
  given = new Map(Object.entries(state.readings ?? {}).map(([cards, reading]) => [sorted(cards), reading]));
  if (state.version !== before.version || String(state.groups) !== String(before.groups)) asked.clear();
});

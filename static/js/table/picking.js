// What a tap or a swipe most likely means. It only ever changes which cards are raised.

import { send } from "./asking.js";
import { rankOfFace } from "./hand-layout.js";
import { prefers } from "./preferences.js";
import { state } from "./screen.js";
import { select, selectedCards } from "./selection.js";

let picked = null;

/** After a tap has raised `card`. `before` is what was up until then. */
export function afterTap(card, before) {
  const answer = state.picks?.answers[card.dataset.card];
  // Beside a triple, another card is a kicker. Beside any other answer, it is a change of mind.
  const isOtherRank = !before.split(" ").some((face) => rankOfFace(face) === rankOfFace(card.dataset.card));
  const isAfresh = !before || (before === picked && isOtherRank && !state.picks?.kickers);
  picked = null;
  if (!answer || !isAfresh || !prefers("smart_taps")) return;
  select(answer);
  picked = selectedCards();
}

export async function afterSwipe(before) {
  const swept = selectedCards();
  if (before || !prefers("smart_taps")) return;
  const { cards } = await send({ action: "swipe", cards: swept });
  if (cards && selectedCards() === swept) select(cards);
}

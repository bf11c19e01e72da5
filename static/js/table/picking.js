// What a tap or a swipe most likely means. It only ever changes which cards are raised.
// Whoever taps each card of a legal play gets just those: what the help added has gone by the last tap.

import { send } from "./asking.js";
import { groupOf } from "./groups.js";
import { rankOf } from "./hand-layout.js";
import { prefers } from "./preferences.js";
import { noteReadings } from "./readings.js";
import { state } from "./screen.js";
import { chosenCards, select, selectedCards, setRaised, suggest, suggestedCards } from "./selection.js";

/** After a tap has chosen `card`, or put it back. `games.teacher.picking.TapHelp` says what the picks are. */
export function afterTap(card) {
  if (groupOf(card)) return setRaised(groupOf(card), chosenCards().includes(card));
  const picks = prefers("smart_taps") && state.picks;
  const chosen = chosenCards();
  const answer = picks && chosen.includes(card) && picks.answers[card.dataset.card];
  const changesMind = picks?.one_rank && chosen.some((other) => rankOf(other) !== rankOf(card));
  if (answer && (changesMind || selectedCards() === card.dataset.card)) suggest([card], answer);
  else if (!(picks && stillHelps(picks, chosen))) suggest(chosen, "");
}

function stillHelps({ least_of_a_rank: least, kickers }, chosen) {
  const [ranks, suggested] = [chosen.map(rankOf), suggestedCards().map(rankOf)];
  const fit = ranks.map((rank) => suggested.includes(rank));
  const couldBeAPlay = ranks.some((rank) => ranks.filter((other) => other === rank).length >= least);
  return fit.includes(true) && (kickers || !fit.includes(false)) && !couldBeAPlay;
}

export async function afterSwipe(before) {
  const swept = selectedCards();
  if (before || !prefers("smart_taps")) return;
  const { version } = state;
  const { cards, readings } = await send({ action: "swipe", cards: swept });
  if (state.mine && state.version === version) noteReadings(readings);
  if (cards && selectedCards() === swept) select(cards);
}

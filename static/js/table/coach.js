// The coach: marks on the cards that it advises, and the button that takes a move back.

import { hand } from "./hand-layout.js";
import { onChange, state } from "./screen.js";
import { cardsFor, clear, onSelection } from "./selection.js";

const undo = document.getElementById("undo");

onSelection(() => {
  const advised = cardsFor(state.coach?.cards ?? "");
  for (const card of hand.children) card.toggleAttribute("data-advised", advised.includes(card));
});

onChange((before) => {
  undo.hidden = !state.coach;
  undo.disabled = !state.coach?.undo;
  undo.dataset.to = state.coach?.undo ?? "";
  if (state.undos > before.undos) clear();
});

// 理牌: changing the hand's order, and keeping raised cards together or freeing them.
import { send } from "./connection.js";
import { groups, propose } from "./groups.js";
import { hand, layOut } from "./hand-layout.js";
import { prefers } from "./preferences.js";
import { page, state, tellIfFailed, toast } from "./screen.js";
import { clear, onSelection } from "./selection.js";

const [order, together] = ["order", "together"].map((id) => document.getElementById(id));
let latest = 0;

const raised = () => [...hand.querySelectorAll('[aria-pressed="true"]')];
const textOf = (cards) => cards.map((card) => card.dataset.card).join(" ");
const touched = () => groups().filter((group) => group.some((card) => raised().includes(card)));
const frees = () => touched().length === 1 && raised().every((card) => touched()[0].includes(card));

order.addEventListener("click", () => {
  const field = document.getElementById("preferences").elements.sort_by_shape;
  field.checked = !field.checked;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  toast(prefers("sort_by_shape") ? order.dataset.byShape : order.dataset.byRank, 1500);
});

together.addEventListener("click", async () => {
  const others = groups().filter((group) => !touched().includes(group));
  const wanted = [...others, ...(frees() ? [] : [raised()])].map(textOf);
  const number = ++latest;
  propose(wanted);
  layOut();
  clear();
  const reply = await send({ action: "arrange", deal: state.deal, groups: wanted.join(",") });
  tellIfFailed(reply);
  if (number !== latest) return;
  propose(null);
  layOut();
});

onSelection(() => {
  together.hidden = !state.groups || !(frees() || raised().length > 1);
  together.textContent = frees() ? together.dataset.free : together.dataset.keep;
  page.classList.toggle("offers-group", !together.hidden);
});

// Any button or menu with `data-action` sends its data attributes to the room.

import { takeTheWayOut, send } from "./connection.js";
import { state, toast } from "./screen.js";

async function act(element, extra) {
  const { confirm, close, repeats, testid, ...fields } = element.dataset;
  const reply = await send({ ...fields, ...extra, version: state.version ?? "" });
  if (reply.error) toast(reply.error);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  if (button.dataset.action === "leave") takeTheWayOut();
  act(button);
});

document.addEventListener("change", (event) => {
  if (event.target.matches("select[data-action]")) act(event.target, { value: event.target.value });
});

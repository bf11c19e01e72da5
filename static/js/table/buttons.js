// Any button or menu with `data-action` sends its data attributes to the room.

import { takeTheWayOut, send } from "./connection.js";
import { state, tellIfFailed, toast } from "./screen.js";

const onTheirWay = new Set();

async function act(element, extra) {
  const { confirm, close, done, repeats, testid, waits, ...own } = element.dataset;
  const fields = { ...own, ...extra };
  const request = JSON.stringify(fields);
  // An impatient second tap would be told that it came too late, though the first has worked.
  if (onTheirWay.has(request) && repeats === undefined) return;
  onTheirWay.add(request);
  toast("");
  const reply = await send({ ...fields, version: state.version ?? "" });
  tellIfFailed(reply);
  if (reply.done && done) toast(done);
  onTheirWay.delete(request);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  if (button.dataset.action === "leave") takeTheWayOut();
  act(button);
});

document.addEventListener("change", (event) => {
  if (event.target.matches("select[data-action]")) act(event.target, { [event.target.name]: event.target.value });
});

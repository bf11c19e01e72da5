// 问高手: the judge's opinion of the step of a replay that is showing. It closes when the step changes.
import { onChange, state } from "./screen.js";

const [button, sheet] = ["ask", "expert"].map((id) => document.getElementById(id));
const [closer, body] = sheet.children;
let latest = 0;

function close() {
  latest++;
  sheet.hidden = true;
}

button.addEventListener("click", async () => {
  const number = ++latest;
  sheet.hidden = false;
  body.textContent = sheet.dataset.waiting;
  const answer = await fetch(button.dataset.address + state.query)
    .then((response) => response.ok && response.text())
    .catch(() => null);
  if (number !== latest) return;
  if (answer) body.innerHTML = answer;
  else body.textContent = sheet.dataset.lost;
});
closer.addEventListener("click", close);
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
onChange((before) => state.query !== before.query && close());

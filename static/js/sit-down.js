// Opening the link was her tap. Sent while the page loads, the form mostly takes its place in the history.
import { csrfToken } from "./forms.js";

const form = document.getElementById("sit-down");
const cameByBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

if (cameByBack && history.state?.step) {
  // When it has not, Back and Forward pass through.
  const { step } = history.state;
  history.replaceState({ step: -step }, "");
  history.go(step);
} else if (!cameByBack && !document.hidden) {
  // A page that a browser has opened ahead, or in the background, seats nobody.
  history.replaceState({ step: -1 }, "");
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  form.submit();
}

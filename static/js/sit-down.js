// Opening the link was her tap. Sent while the page loads, the form takes its place in the history, so Back skips it.
import { csrfToken } from "./forms.js";

const form = document.getElementById("sit-down");
const cameByBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

// A page that a browser has opened ahead, or in the background, seats nobody.
if (!cameByBack && !document.hidden) {
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  form.submit();
}

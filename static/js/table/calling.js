// At a club's waiting table: the message for those who are not on the site.
import { onChange } from "./screen.js";

const link = document.getElementById("room-link").value;

onChange(() => {
  const message = document.getElementById("call-message");
  const text = `${message?.dataset.words} ${link}`;
  if (message && message.value !== text) message.value = message.textContent = text;
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("#call")) document.getElementById("other-ways").open = true;
});

// The admins' notice, over the table until it is tapped away.

const bar = document.getElementById("site-notice");

export function showNotice(text) {
  if (text === bar.firstElementChild.textContent) return;
  bar.firstElementChild.textContent = text;
  bar.hidden = !text;
}

bar.addEventListener("click", () => (bar.hidden = true));

/** That another phone wants the player's name. It stays until she has answered. */
export function showAsked(isAsked) {
  document.getElementById("asked").hidden = !isAsked;
}

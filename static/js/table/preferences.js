// The menu's switches are the page's preferences; htmx saves them as they change.

const form = document.getElementById("preferences");

export function prefers(name) {
  return form?.elements[name].checked ?? false;
}

export function onPreferences(listener) {
  form?.addEventListener("change", listener);
}

onPreferences(() => document.body.classList.toggle("four-colours", prefers("four_colours")));

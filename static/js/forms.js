// What was typed goes through, or the form says that it did not.

/** The cookie is newer than the page after a log-in in another tab, and WeChat can lose it altogether. */
export function csrfToken() {
  const kept = /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1];
  if (kept) return kept;
  const fresh = [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
  document.cookie = `csrftoken=${fresh}; path=/; samesite=lax${location.protocol === "https:" ? "; secure" : ""}`;
  return fresh;
}

function renewToken({ target }) {
  const field = target.closest("form")?.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken();
}

document.addEventListener("submit", renewToken, true);
document.addEventListener("change", renewToken, true);

// A second tap on a slow network must not make a second room, or a second guest.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (Date.now() - Number(form.dataset.sentAt ?? 0) < 4000) event.preventDefault();
  else form.dataset.sentAt = Date.now();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const notice = ctx.sourceElement.querySelector("[data-unsent]");
  if (!notice || !ctx.sourceElement.matches("form")) return;
  notice.hidden = ctx.response?.status < 400 && !ctx.response.raw.redirected;
  if (!notice.hidden) notice.scrollIntoView({ block: "nearest" });
});

// Said before the upload, which can take minutes on a poor network.
document.addEventListener("change", ({ target }) => {
  const { mostBytes, tooLarge } = target.dataset;
  if (mostBytes) target.setCustomValidity(target.files[0]?.size > Number(mostBytes) ? tooLarge : "");
});

// A refused form comes back at the top of the page, where its fault may be out of sight.
const refused = document.querySelector('form [aria-invalid="true"]');
refused?.focus({ preventScroll: true });
refused?.scrollIntoView({ block: "center" });

// Otherwise Back, from the page that follows, offers to send the refused form again.
const postedHere = [...document.querySelectorAll('form[method="post"]:not([action])')];
if (postedHere.some((form) => form.querySelector(".errorlist, .error"))) history.replaceState(history.state, "");

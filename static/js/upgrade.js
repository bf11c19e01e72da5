// After an upgrade the server's HTML no longer suits this page's scripts and styles, so the page reloads.

const KEY = "reloaded-for-upgrade";
// While only some web processes are upgraded, a reload may bring the old page back.
const BETWEEN_RELOADS_MS = 30000;
const QUIET_MS = 1500;
const TYPING_MS = 5000;

const build = document.documentElement.dataset.build;

const objections = [];
let isOutdated = false;
let busyUntil = 0;

export function noteBuild(theirs) {
  if (!theirs || theirs === build || isOutdated) return;
  isOutdated = true;
  setInterval(reloadIfSafe, 250);
}

/** No reload comes while `objection` returns true. */
export function holdReloadWhile(objection) {
  objections.push(objection);
}

function reloadIfSafe() {
  if (Date.now() < busyUntil || !navigator.onLine || objections.some((objects) => objects())) return;
  try {
    if (Math.abs(Date.now() - Number(sessionStorage.getItem(KEY))) < BETWEEN_RELOADS_MS) return;
    sessionStorage.setItem(KEY, Date.now());
  } catch {
    // Storage can be switched off.
  }
  busyUntil = Date.now() + BETWEEN_RELOADS_MS;
  // Not `reload`, which would post again a form that this page was the answer to.
  location.replace(location.pathname + location.search);
}

function busyFor(ms) {
  busyUntil = Math.max(busyUntil, Date.now() + ms);
}

let isPressed = false;
const edited = new Set();

for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  const note = () => {
    isPressed = type === "pointerdown";
    busyFor(QUIET_MS);
  };
  document.addEventListener(type, note, true);
}
document.addEventListener("keydown", () => busyFor(QUIET_MS), true);
document.addEventListener("input", ({ target }) => {
  busyFor(TYPING_MS);
  if (!target.dataset.keepsDraft) edited.add(target);
});
holdReloadWhile(() => isPressed || [...edited].some((field) => field.offsetParent && field.value));

document.addEventListener("htmx:after:request", ({ detail }) => noteBuild(detail.ctx.response?.headers.get("X-Build")));

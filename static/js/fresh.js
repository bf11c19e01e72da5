// Back can bring a page out of the browser's memory as it was left, whatever its headers said.

window.addEventListener("pageshow", (event) => event.persisted && navigator.onLine && location.reload());

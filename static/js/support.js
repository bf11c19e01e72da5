// Written for any browser, so that one too old for the other scripts gets a message and not a dead page.
(function () {
  var modern = window.htmx && window.HTMLDialogElement && document.documentElement.replaceChildren;
  if (!modern) document.getElementById("old-browser").removeAttribute("hidden");
})();

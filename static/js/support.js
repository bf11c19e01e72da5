// Written for any browser, so that one too old for the other scripts gets a message and not a dead page.
(function () {
  function showNotice() {
    document.getElementById("old-browser").removeAttribute("hidden");
  }

  // The newest thing that each engine needs: docs/development.md has the versions.
  if (!(window.HTMLDialogElement && document.documentElement.replaceChildren)) return showNotice();

  // Any script of ours that does not arrive, or fails as it starts. WeChat and extensions add their own.
  function noteFailure(event) {
    var script = event.filename || (event.target.tagName === "SCRIPT" && event.target.src) || "";
    if (script.indexOf(location.origin + "/static/") === 0) showNotice();
  }
  window.addEventListener("error", noteFailure, true);
  window.addEventListener("load", function () {
    window.removeEventListener("error", noteFailure, true);
    if (!window.htmx) showNotice();
  });

  // htmx asks every answer for this, which Chrome can read only from version 88.
  var PAGE_TITLE = "title:not(svg title)";
  var find = DocumentFragment.prototype.querySelector;
  try {
    document.querySelector(PAGE_TITLE);
  } catch (refusal) {
    DocumentFragment.prototype.querySelector = function (selector) {
      if (selector !== PAGE_TITLE) return find.call(this, selector);
      return Array.from(this.querySelectorAll("title")).find(function (title) {
        return !title.closest("svg");
      });
    };
  }
})();

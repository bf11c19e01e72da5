// Times in the reader's zone. The cookie tells the server, for filters, spreadsheets and a new club.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone) document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;

const pad = (number) => String(number).padStart(2, "0");

// A first page was drawn before there was a cookie, and a table's sheet is drawn once for everyone.
function localise() {
  for (const time of document.querySelectorAll("time[data-shows]")) {
    const at = new Date(time.dateTime);
    const day = `${at.getFullYear()}-${pad(at.getMonth() + 1)}-${pad(at.getDate())}`;
    const minute = `${day} ${pad(at.getHours())}:${pad(at.getMinutes())}`;
    const weekday = at.toLocaleDateString(document.documentElement.dataset.language, { weekday: "short" });
    const text = { day, minute, weekday: `${weekday} ${minute.slice("YYYY-".length)}` }[time.dataset.shows];
    if (time.textContent !== text) time.textContent = text;
  }
}

document.addEventListener("htmx:after:swap", localise);
localise();

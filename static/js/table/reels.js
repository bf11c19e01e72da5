// A reel is every position of one deal, as one seat sees it. games/history/views/replay.py packs it.

import { page, toast } from "./screen.js";

const GIVE_UP_MS = 15000;
const RETRY_MS = 1500;
const SLOW_MS = 400;
const MOST_KEPT = 12;
const notices = document.getElementById("toast").dataset;
const reels = new Map();
let isOffline = false;

const queryOf = ({ deal, seat, open }) => `?deal=${deal}&seat=${seat}&open=${open}&reel=1`;

export function keep(place, reel) {
  reels.set(queryOf(place), reel);
  if (reels.size > MOST_KEPT) reels.delete(reels.keys().next().value);
}

async function download(place) {
  for (;;) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), GIVE_UP_MS);
    try {
      const response = await fetch(page.dataset.address + queryOf(place), { signal: abort.signal });
      // The page itself says why it can no longer be opened.
      if ([403, 404].includes(response.status)) location.reload();
      const reel = await response.json();
      isOffline = false;
      return reel;
    } catch {
      isOffline = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } finally {
      clearTimeout(timer);
    }
  }
}

export function fetchAhead(place) {
  if (!reels.has(queryOf(place))) keep(place, download(place));
  return reels.get(queryOf(place));
}

/** Waits as long as it takes, and says so. */
export async function reelFor(place) {
  const telling = setInterval(() => toast(isOffline ? notices.lost : notices.loading), SLOW_MS);
  const reel = await fetchAhead(place);
  clearInterval(telling);
  toast("");
  return reel;
}

/** The HTML of each slot. */
export function slotsAt(reel, move) {
  const html = (content) => reel.contents[content].map((piece) => reel.pieces[piece]).join("");
  return new Map(reel.frames[move].contents.map((content, slot) => [reel.slots[slot], html(content)]));
}

// The page on which a player records her own calls. Each is played back as the table will hear it.
import { holdToRecord, sendSound, words } from "./recorder.js";
import { fetchClip, keepOn, playClip } from "./speaker.js";

const list = document.getElementById("own-calls");
const status = document.getElementById("recorder-status");
const atRest = status.textContent;

function tell(text, isFault = false) {
  status.textContent = text || atRest;
  status.classList.toggle("error", isFault);
}

async function play(address) {
  try {
    await keepOn();
    playClip(await fetchClip(address));
  } catch {
    tell(words.unplayed, true);
  }
}

for (const row of list.children) {
  const { address } = row.dataset;
  async function store(sound) {
    tell(words.sending);
    const { error } = await sendSound(address, sound, sound ? "POST" : "DELETE");
    tell(error ?? status.dataset.saved, Boolean(error));
    if (error) return;
    row.classList.toggle("made", Boolean(sound));
    if (sound) play(address);
  }
  const mostSeconds = Number(list.dataset.mostSeconds);
  holdToRecord(row.querySelector(".record"), { mostSeconds, tell, fail: (why) => tell(why, true), done: store });
  row.querySelector(".hear").addEventListener("click", () => play(address));
  row.querySelector(".delete").addEventListener("click", () => store());
}

// Letting go is the tap by which a phone allows sound.
list.addEventListener("pointerup", keepOn);

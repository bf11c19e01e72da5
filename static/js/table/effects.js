// Acting out each move: motion, sound, the tab's title, and words for a screen reader.

import { onChange, page, state } from "./screen.js";
import { playSound } from "./sound.js";
import { say } from "./voice.js";

const MOMENT_MS = 1300;
const FROM = { me: "0, 60px", top: "-50px, -20px", left: "-40px, -30px", right: "40px, -30px" };
const title = document.title;
const stillness = window.matchMedia("(prefers-reduced-motion: reduce)");
const byId = (id) => document.getElementById(id);

function dealIn(position) {
  const play = byId(`play-${position}`).querySelector(".play");
  if (!play) return;
  playSound("card");
  const from = { transform: `translate(${FROM[position]}) scale(0.6)`, opacity: 0 };
  if (!stillness.matches)
    play.animate([from, { transform: "none", opacity: 1 }], { duration: 240, easing: "ease-out" });
}

function showMoment([kind, text]) {
  const moment = Object.assign(document.createElement("div"), { className: `moment ${kind}`, textContent: text });
  byId("moments").replaceChildren(moment);
  playSound(kind);
  setTimeout(() => moment.remove(), MOMENT_MS);
}

function flyPoints([side, points]) {
  const row = byId("scores").querySelector(`[data-side="${side}"]`);
  playSound("points");
  if (stillness.matches) return;
  const [from, to] = [byId("pot").getBoundingClientRect(), row.getBoundingClientRect()];
  const coin = Object.assign(document.createElement("div"), { className: "coin", textContent: `+${points}` });
  const at = (box, scale) => `translate(${box.left + box.width / 2}px, ${box.top}px) translateX(-50%) scale(${scale})`;
  byId("table").append(coin);
  const path = [{ transform: at(from, 0.6) }, { transform: at(from, 1.4), offset: 0.3 }, { transform: at(to, 0.7) }];
  coin.animate(path, { duration: 1000, easing: "ease-in-out" }).onfinish = () => coin.remove();
}

function describe({ by, moments = [], won }) {
  const name = byId(`badge-${by}`).querySelector(".name bdi").textContent;
  const move = byId(`play-${by}`).querySelector(".play-name, .passed")?.textContent ?? "";
  return [`${name}: ${move}`, ...moments.map(([, text]) => text), won ? byId("pot").textContent : ""];
}

onChange((before) => {
  const wentOn = state.deal === before.deal && state.undos === before.undos && state.version !== before.version;
  const moved = state.effects && wentOn;
  const words = moved ? describe(state.effects) : [];
  if (moved) {
    const { by, call, moments = [], won } = state.effects;
    dealIn(by);
    byId("moments").dataset.by = by;
    say(call);
    moments.forEach((moment, index) => setTimeout(showMoment, index * MOMENT_MS, moment));
    if (won?.[1]) flyPoints(won);
  }
  if (moved && !state.turn) words.push(document.querySelector("#sheet h2")?.textContent);
  if (state.mine && (moved || !before.mine)) {
    playSound("turn");
    words.push(page.dataset.yourTurn);
  }
  if (words.length) byId("announcer").textContent = words.filter(Boolean).join(". ");
  document.title = state.mine ? `【${page.dataset.yourTurn}】${title}` : title;
});

// Acting out each move: motion, sound, the tab's title, and words for a screen reader.

import { between, isStill } from "./motion.js";
import { onChange, page, state } from "./screen.js";
import { playSound } from "./sound.js";
import { say } from "./voice.js";

const MOMENT_MS = 1300;
const FROM = { me: "0, 60px", top: "-50px, -20px", left: "-40px, -30px", right: "40px, -30px" };
const title = document.title;
const byId = (id) => document.getElementById(id);

function dealIn(position) {
  const play = byId(`play-${position}`).querySelector(".play");
  if (!play) return;
  playSound("card");
  const from = { transform: `translate(${FROM[position]}) scale(0.6)`, opacity: 0 };
  // My own cards have been lying there since I tapped.
  if (!isStill() && !(position === "me" && page.classList.contains("sending")))
    play.animate([from, { transform: "none", opacity: 1 }], { duration: 240, easing: "ease-out" });
}

function showMoment([kind, text]) {
  const moment = Object.assign(document.createElement("div"), { className: `moment ${kind}`, textContent: text });
  byId("moments").replaceChildren(moment);
  playSound(kind);
  setTimeout(() => moment.remove(), MOMENT_MS);
}

const faceAt = (position) => byId(`badge-${position}`).querySelector(".avatar");
const piece = (className, textContent = "") => Object.assign(document.createElement("i"), { className, textContent });

/** The hand can be tapped meanwhile: its cards only fade in, each where it will stay. */
function dealRound() {
  playSound("deal");
  if (isStill()) return;
  const faces = [...document.querySelectorAll(".badge .avatar")];
  for (let card = 0; card < 12; card++) {
    const flight = { duration: 320, delay: card * 45, turns: 0.5, endScale: 0.6 };
    between(piece("card-back"), byId("pot"), faces[card % faces.length], flight);
  }
  [...byId("hand").children].forEach((card, at) => {
    card.animate([{ opacity: 0.15 }, { opacity: 1 }], { duration: 160, delay: at * 9, fill: "backwards" });
  });
}

/** The points go to whoever took the trick, and from there to their side's score. */
async function collect(taker, [side, points]) {
  playSound("points");
  if (isStill()) return;
  const face = byId(`badge-${taker}`);
  await between(piece("coin", `+${points}`), byId("pot"), faceAt(taker), { duration: 600 });
  const row = byId("scores").querySelector(`[data-side="${side}"]`);
  if (row) between(piece("coin", `+${points}`), face, row, { duration: 600, endScale: 0.6 });
}

function blowOnTo(from, to) {
  if (isStill()) return;
  for (const delay of [0, 140, 280]) between(piece("gust"), faceAt(from), faceAt(to), { duration: 900, delay });
}

/** Gold and red, bursting from the element. */
export function cheer(element, count) {
  if (isStill()) return;
  const { left, top, width, height } = element.getBoundingClientRect();
  for (let at = 0; at < count; at++) {
    const [spark, angle] = [piece("spark"), (at / count) * 2 * Math.PI];
    const reach = (30 + width / 2) * (0.7 + (at % 3) * 0.2);
    const point = (far, fall) =>
      `translate(${left + width / 2 + far * Math.cos(angle)}px, ${top + height / 2 + far * Math.sin(angle) + fall}px)`;
    const path = [
      { transform: `${point(0, 0)} scale(0.3)`, opacity: 1 },
      { transform: `${point(reach, 0)} rotate(180deg)`, opacity: 1, offset: 0.5 },
      { transform: `${point(reach * 1.1, 30)} rotate(360deg)`, opacity: 0 },
    ];
    page.append(spark);
    spark.animate(path, { duration: 1100, easing: "ease-out" }).onfinish = () => spark.remove();
  }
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
    const { by, call, moments = [], won, taker, heir } = state.effects;
    dealIn(by);
    byId("moments").dataset.by = by;
    say(call, faceAt(by).dataset.person);
    moments.forEach((moment, index) => setTimeout(showMoment, index * MOMENT_MS, moment));
    if (won?.[1]) collect(taker, won);
    if (heir) blowOnTo(taker, heir);
    if (moments.some(([kind]) => kind === "out")) cheer(faceAt(by), 8);
  }
  if (state.turn && before.screen && state.deal !== before.deal && !state.effects) requestAnimationFrame(dealRound);
  if (moved && !state.turn) words.push(document.querySelector("#sheet h2")?.textContent);
  if (state.mine && (moved || !before.mine)) {
    playSound("turn");
    words.push(page.dataset.yourTurn);
  }
  if (words.length) byId("announcer").textContent = words.filter(Boolean).join(". ");
  document.title = state.mine ? `【${page.dataset.yourTurn}】${title}` : title;
});

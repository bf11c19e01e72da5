// Paints a result, and puts it on the page as an image: a long press does nothing on a canvas.

const WIDTH = 750;
const MARGIN = 40;
const INSIDE = WIDTH - 2 * MARGIN;
const GAP = 12;
const LEADING = 1.3;
const FIGURE = 50;
const FOOT = 300;
const CODE = 228;
const [CARD_WIDTH, CARD_HEIGHT] = [64, 94];
// As text, and not as emoji.
const SUITS = { D: "♦\ufe0e", C: "♣\ufe0e", H: "♥\ufe0e", S: "♠\ufe0e" };
const JOKERS = { LJ: "小王", BJ: "大王" };
const GOLD = "#ffe08f";
const INK = "#33240a";
// With its marks, and whatever is joined to it in one emoji.
const LETTER = /.(?:\p{M}|\p{Emoji_Modifier}|\u200d.)*/gu;

export function paint(frame) {
  if (!frame.dataset.picture) return;
  const picture = JSON.parse(document.getElementById(frame.dataset.picture).textContent);
  delete frame.dataset.picture;
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const head = [
    ...lines(pen, picture.title, { size: 58, weight: 700, colour: GOLD, width: INSIDE }),
    ...lines(pen, picture.line, { size: 30, colour: "#fff", width: INSIDE }),
  ];
  const rows = picture.rows.map((row) => laidOut(pen, row));
  let top = heightOf(head) + 2 * MARGIN;
  const footTop = top + rows.reduce((sum, row) => sum + row.height + GAP, 0) + MARGIN;
  [canvas.width, canvas.height] = [WIDTH, footTop + FOOT];
  pen.fillStyle = "#a31b26";
  pen.fillRect(0, 0, WIDTH, footTop);
  writeLines(pen, head, WIDTH / 2, MARGIN + GAP, "center");
  for (const row of rows) {
    paintRow(pen, row, top);
    top += row.height + GAP;
  }
  paintFoot(pen, picture, footTop);
  const image = new Image();
  const told = picture.rows.map((row) => [...row.names, ...row.cards, row.detail, row.figure].join(" "));
  image.alt = [picture.title, picture.line, ...told].join(", ");
  image.src = canvas.toDataURL("image/png");
  frame.replaceChildren(image);
}

function setFont(pen, size, weight = 400) {
  pen.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
}

/** What is too wide goes on over more lines, since smaller letters could not be read on a phone. */
function lines(pen, text, style) {
  setFont(pen, style.size, style.weight);
  const fits = (piece) => pen.measureText(piece.trim()).width <= style.width;
  const pieces = text.split(/(\s+)/).flatMap((word) => (fits(word) ? [word] : word.match(LETTER)));
  const found = [];
  for (const piece of pieces.filter(Boolean)) {
    if (found.length && fits(found[found.length - 1] + piece)) found[found.length - 1] += piece;
    else found.push(piece);
  }
  return found.map((line) => ({ ...style, text: line.trim() }));
}

function heightOf(block) {
  return block.reduce((sum, line) => sum + line.size * LEADING, 0);
}

function writeLines(pen, block, x, top, align = "left") {
  block.forEach((line, at) => {
    write(pen, line.text, x, top + heightOf(block.slice(0, at)) + (line.size * LEADING) / 2, { ...line, align });
  });
}

function write(pen, text, x, y, { size, colour, width, align = "left", weight }) {
  setFont(pen, size, weight);
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y, width);
}

function fillRounded(pen, colour, x, y, width, height, radius) {
  pen.beginPath();
  pen.moveTo(x + radius, y);
  pen.arcTo(x + width, y, x + width, y + height, radius);
  pen.arcTo(x + width, y + height, x, y + height, radius);
  pen.arcTo(x, y + height, x, y, radius);
  pen.arcTo(x, y, x + width, y, radius);
  pen.fillStyle = colour;
  pen.fill();
}

function laidOut(pen, row) {
  const [ground, colour] = row.is_first ? [GOLD, INK] : ["#5f0b12", "#fff"];
  const left = MARGIN + (row.badge ? 100 : 28);
  setFont(pen, FIGURE, 700);
  const width = WIDTH - MARGIN - 40 - left - pen.measureText(row.figure).width;
  const cardsHeight = row.cards.length ? CARD_HEIGHT + GAP : 0;
  const block = [
    ...row.names.flatMap((name) => lines(pen, name, { size: 38, weight: 700, colour, width })),
    ...lines(pen, row.detail, { size: 28, colour, width }),
  ];
  return { ...row, ground, colour, left, block, height: heightOf(block) + 2 * GAP + 4 + cardsHeight };
}

function paintRow(pen, { badge, figure, ground, colour, left, block, height, cards }, top) {
  const middle = top + height / 2;
  fillRounded(pen, ground, MARGIN, top, INSIDE, height, 22);
  if (badge) fillRounded(pen, colour, MARGIN + 20, middle - 30, 60, 60, 30);
  write(pen, badge, MARGIN + 50, middle + 2, { size: 34, weight: 700, colour: ground, width: 50, align: "center" });
  writeLines(pen, block, left, top + GAP + 4);
  const step = Math.min(CARD_WIDTH + 6, (INSIDE - 56 - CARD_WIDTH) / Math.max(1, cards.length - 1));
  cards.forEach((card, at) => paintCard(pen, card, left + at * step, top + height - CARD_HEIGHT - GAP - 4));
  write(pen, figure, WIDTH - MARGIN - 22, middle + 2, { size: FIGURE, weight: 700, colour, align: "right" });
}

function paintCard(pen, card, x, y) {
  const [rank, suit] = JOKERS[card] ?? [card.slice(0, -1), SUITS[card.slice(-1)]];
  const style = { colour: /[DH]$|BJ/.test(card) ? "#c21a2b" : "#1c1c22", width: 52, weight: 700, align: "center" };
  fillRounded(pen, "#0005", x - 2, y - 1, CARD_WIDTH + 3, CARD_HEIGHT + 3, 10);
  fillRounded(pen, "#fff", x, y, CARD_WIDTH, CARD_HEIGHT, 9);
  write(pen, rank, x + CARD_WIDTH / 2, y + 28, { ...style, size: 40 });
  write(pen, suit, x + CARD_WIDTH / 2, y + 68, { ...style, size: 36 });
}

function paintFoot(pen, { code, foot: [site, invitation, motto] }, top) {
  pen.fillStyle = "#fff";
  pen.fillRect(0, top, WIDTH, FOOT);
  const dot = Math.floor(CODE / code.length);
  const inset = Math.round((FOOT - dot * code.length) / 2);
  pen.fillStyle = "#000";
  code.forEach((dots, y) => {
    [...dots].forEach((dark, x) => dark === "1" && pen.fillRect(inset + x * dot, top + inset + y * dot, dot, dot));
  });
  const width = WIDTH - FOOT - MARGIN;
  write(pen, site, FOOT, top + 92, { size: 48, weight: 700, colour: "#17654a", width });
  write(pen, invitation, FOOT, top + 160, { size: 32, colour: INK, width });
  write(pen, motto, FOOT, top + 210, { size: 26, colour: "#625d50", width });
}

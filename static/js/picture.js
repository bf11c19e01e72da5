// Paints a result, and puts it on the page as an image: a long press does nothing on a canvas.

const WIDTH = 750;
const MARGIN = 40;
const HEAD = 210;
const ROW = 124;
const FOOT = 300;
const CODE = 228;
const GOLD = "#ffe08f";
const INK = "#33240a";

export function paint(frame) {
  if (!frame.dataset.picture) return;
  const picture = JSON.parse(document.getElementById(frame.dataset.picture).textContent);
  delete frame.dataset.picture;
  const canvas = document.createElement("canvas");
  const footTop = HEAD + picture.rows.length * ROW + MARGIN;
  [canvas.width, canvas.height] = [WIDTH, footTop + FOOT];
  const pen = canvas.getContext("2d");
  paintHead(pen, picture, footTop);
  picture.rows.forEach((row, index) => paintRow(pen, row, HEAD + index * ROW));
  paintFoot(pen, picture, footTop);
  const image = new Image();
  image.alt = [picture.title, picture.line, ...picture.rows.map((row) => `${row.name} ${row.total}`)].join(", ");
  image.src = canvas.toDataURL("image/png");
  frame.replaceChildren(image);
}

/** In smaller letters, if that is what it takes to fit. */
function write(pen, text, x, y, { size, colour, width, align = "left", weight = 400 }) {
  const font = (pixels) => `${weight} ${pixels}px ${getComputedStyle(document.body).fontFamily}`;
  Object.assign(pen, { font: font(size), fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.font = font(Math.max(18, Math.min(size, (size * width) / pen.measureText(text).width)));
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

function paintHead(pen, { title, line }, height) {
  pen.fillStyle = "#a31b26";
  pen.fillRect(0, 0, WIDTH, height);
  const centred = { align: "center", width: WIDTH - 2 * MARGIN };
  write(pen, title, WIDTH / 2, 86, { ...centred, size: 58, weight: 700, colour: GOLD });
  write(pen, line, WIDTH / 2, 158, { ...centred, size: 30, colour: "#fff" });
}

function paintRow(pen, row, top) {
  const [ground, colour] = row.is_first ? [GOLD, INK] : ["#5f0b12", "#fff"];
  const middle = top + (ROW - 12) / 2;
  fillRounded(pen, ground, MARGIN, top, WIDTH - 2 * MARGIN, ROW - 12, 22);
  fillRounded(pen, colour, MARGIN + 20, middle - 30, 60, 60, 30);
  write(pen, row.place, MARGIN + 50, middle + 2, { size: 34, weight: 700, colour: ground, width: 50, align: "center" });
  write(pen, row.name, MARGIN + 100, middle - 19, { size: 38, weight: 700, colour, width: 380 });
  write(pen, row.detail, MARGIN + 100, middle + 27, { size: 26, colour, width: 380 });
  write(pen, row.total, WIDTH - MARGIN - 22, middle + 2, { size: 52, weight: 700, colour, width: 160, align: "right" });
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

// What is wrong with the things that must be read or tapped, and with every word on the page.
(needed) => {
  const faults = [];
  const name = (element) => (element.id || element.dataset.card || element.textContent).trim().slice(0, 30);
  const isOnTop = (element, x, y) => element.contains(document.elementFromPoint(x, y));

  function checkThing(element) {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    if (left < -0.5 || top < -0.5 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5) return "is off the screen";
    // A hit is rounded to whole pixels, so stay two inside.
    const reach = Math.min(width * 0.4, width / 2 - 2);
    const points = [
      [x, y],
      [x - reach, y],
      [x + reach, y],
      [x, y - height * 0.3],
      [x, y + height * 0.2],
    ];
    const covered = points.find((point) => !isOnTop(element, ...point));
    if (covered) return `is covered by #${document.elementFromPoint(...covered)?.closest("[id]")?.id}`;
    if (element.matches(".button, .tool") && element.scrollWidth > element.clientWidth) return "is cut short";
    if (element.matches(".button, .tool") && Math.min(width, height) < 33.5) return "is too small to tap";
  }

  for (const selector of needed) {
    const shown = [...document.querySelectorAll(selector)].filter((element) => element.getClientRects().length);
    if (!shown.length) faults.push(`${selector} is missing`);
    for (const element of shown) {
      const fault = checkThing(element);
      if (fault) faults.push(`${name(element)} ${fault}`);
    }
  }

  const texts = document.createTreeWalker(document.getElementById("live"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/[A-Za-z0-9]+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => Math.round(box.top)));
      if (lines.size > 1) faults.push(`the word ${word[0]} is broken`);
    }
  }
  const [root, table] = [document.documentElement, document.getElementById("table")];
  const excess = Math.max(
    root.scrollWidth - innerWidth,
    root.scrollHeight - innerHeight,
    table.scrollHeight - table.clientHeight,
  );
  return excess > 0 ? [`the page scrolls by ${excess}`, ...faults] : faults;
};

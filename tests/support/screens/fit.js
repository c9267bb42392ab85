// Lists what does not fit on the page: words or buttons that are off it, cut short, too small, or under one another.
() => {
  const SLACK = 2;
  const LEAST_TEXT = 11;
  const LEAST_TARGETS = {
    "button, input, select, summary": 40,
    ".terminal .layout [data-cell] .box": 24, // fourteen rows of them share a phone's height
  };
  // Pictures with a figure in them. A display is one picture, which nobody hangs up at a phone's size.
  const PICTURES = `.chip, .road, .wheel${Math.min(innerWidth, innerHeight) < 600 ? ", [data-screen=display]" : ""}`;
  // These are laid over the page on purpose. Each is checked by itself.
  const OVERLAYS = "dialog, #lost, #notices, .prompts, .hint";
  // Only lists and dialogs may scroll. The pit's is a page of lists.
  const SCROLLS = "main.pit, main.pit *, .tiles, .sheet, .sheet *, dialog .body";
  const SCROLLS_SIDEWAYS = ".sheet .listing"; // a report's ten columns of figures
  // These leave out or shorten, by design, what has no room.
  const SHORTENED = ".recent, .who, .table-id, .road, details:not([open]) > :not(summary)";
  // No word in these may be broken over two lines.
  const UNBROKEN = "[data-screen=terminal], [data-screen=display]";

  const found = new Set();
  const place = (element) => element.closest("[class]")?.classList ?? "dialog";
  const kind = (element) => `${place(element)} ${element.localName}`;
  const name = (element) => `${place(element)} “${(element.ariaLabel ?? element.textContent).slice(0, 40)}”`;
  const overlap = (one, other) => [
    Math.min(one.right, other.right) - Math.max(one.left, other.left),
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top),
  ];
  const beyond = (box, frame) => ({
    sideways: box.left < frame.left - SLACK || box.right > frame.right + SLACK,
    upOrDown: box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK,
  });
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  for (const [targets, least] of Object.entries(LEAST_TARGETS)) {
    for (const target of [...scope.querySelectorAll(targets)].filter(shown)) {
      const { width, height } = target.getBoundingClientRect();
      const size = Math.round(Math.min(width, height));
      if (size < least) found.add(`${kind(target)} is a target of ${size} px`);
    }
  }

  // A result for which there is no room is left out whole.
  for (const result of scope.querySelectorAll(".recent li")) {
    const [box, list] = [result, result.parentElement].map((each) => each.getBoundingClientRect());
    if (Math.min(...overlap(box, list)) > SLACK && Object.values(beyond(box, list)).some(Boolean))
      found.add(`${kind(result.parentElement)} slices a result`);
  }

  const boxes = "button, input, select, .layout .box, .racetrack, .wheel, .card, .hold-plot text";
  const things = [...scope.querySelectorAll(boxes)]
    .filter(shown)
    .map((element) => ({ element, box: element.getBoundingClientRect() }));
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || element.closest("option") || !shown(element)) continue;
    const { a, b } = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = Math.round(parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b));
    if (size < LEAST_TEXT && !element.closest(PICTURES)) found.add(`${kind(element)} has text of ${size} px`);
    if (element.closest("svg")) continue;
    const range = new Range();
    range.selectNode(texts.currentNode);
    // A line's box is taller than its letters.
    for (const { left, right, top, bottom, height } of range.getClientRects())
      things.push({
        element,
        words: true,
        box: { left, right, top: top + height / 4, bottom: bottom - height / 4 },
      });
    if (range.getClientRects().length < 2 || !element.closest(UNBROKEN) || element.closest(SHORTENED)) continue;
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (range.getClientRects().length > 1) found.add(`${kind(element)} breaks “${word}”`);
    }
  }

  const inSight = things.filter(({ element, box, words }) => {
    if (element.closest(SHORTENED)) return false;
    const holder = words && element.closest("button, .countdown, .display .headline, .terminal .top");
    const frame = holder && holder.getBoundingClientRect();
    if (frame && Object.values(beyond(box, frame)).some(Boolean)) found.add(`${name(holder)} spills over`);
    let scrolls = false;
    for (let outer = element.parentElement; outer; outer = outer.parentElement) {
      const isPage = outer === document.documentElement;
      const { overflowY } = getComputedStyle(outer);
      if (overflowY === "visible" && !isPage) continue;
      const page = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      const { sideways, upOrDown } = beyond(box, isPage ? page : outer.getBoundingClientRect());
      scrolls ||= overflowY === "auto" && outer.matches(SCROLLS);
      if ((sideways && !outer.matches(SCROLLS_SIDEWAYS)) || (upOrDown && !scrolls))
        found.add(`${name(element)} is cut off`);
      if (sideways || upOrDown) return false;
    }
    return true;
  });

  for (const [index, one] of inSight.entries()) {
    for (const other of inSight.slice(index + 1)) {
      const [a, b] = [one.element, other.element];
      if (a.closest(OVERLAYS) !== b.closest(OVERLAYS) || a.contains(b) || b.contains(a)) continue;
      if (a.matches(".box") && b.matches(".box")) continue; // they share lines
      if (Math.min(...overlap(one.box, other.box)) > SLACK) found.add(`${name(a)} lies over ${name(b)}`);
    }
  }
  return [...found];
};

// Lists what does not fit on the page: words or buttons that are off it, cut short, or under one another.
() => {
  const SLACK = 2;
  // These are laid over the page on purpose. Each is checked by itself.
  const OVERLAYS = "dialog, #lost, #notices, .prompts, .hint";
  // Only lists and dialogs may scroll. The pit's is a page of lists.
  const SCROLLS = "main.pit, main.pit *, dialog .body";
  const SCROLLS_SIDEWAYS = ".sheet .listing"; // a report's ten columns of figures
  // These leave out or shorten, by design, what has no room.
  const SHORTENED = ".recent, .who, .table-id, .road, details:not([open]) > :not(summary)";

  const found = new Set();
  const name = (element) =>
    `${element.closest("[class]").classList} “${(element.ariaLabel ?? element.textContent).slice(0, 40)}”`;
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

  const boxes = "button, input, select, .layout, .racetrack, .wheel, .card, .hold-plot text";
  const things = [...scope.querySelectorAll(boxes)]
    .filter(shown)
    .map((element) => ({ element, box: element.getBoundingClientRect() }));
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || element.closest("svg, option") || !shown(element)) continue;
    const range = new Range();
    range.selectNode(texts.currentNode);
    // A line's box is taller than its letters.
    for (const { left, right, top, bottom, height } of range.getClientRects())
      things.push({
        element,
        words: true,
        box: { left, right, top: top + height / 4, bottom: bottom - height / 4 },
      });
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
      if (Math.min(...overlap(one.box, other.box)) > SLACK) found.add(`${name(a)} lies over ${name(b)}`);
    }
  }
  return [...found];
};

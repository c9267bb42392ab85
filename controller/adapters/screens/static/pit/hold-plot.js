// Bars of the hold, each with a mark at its theoretical hold. Nothing is told by colour alone, so it prints.

import { h, svg } from "../core/dom.js";

// Heights are in pixels and widths in per cent, so that the plot fits any screen and its text does not shrink.
const [TOP, BOTTOM, HEIGHT] = [10, 164, 172];
const WIDEST_BAR = 9;
const MOST_NAMES = 8;
const LONGEST_NAME = 11;
const STEPS = 4;

/** Round amounts that take in these and zero. */
function ticksFor(amounts) {
  const [least, most] = [Math.min(0, ...amounts), Math.max(1, ...amounts)];
  const rough = Math.max(1, (most - least) / STEPS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  return Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step + 0);
}

/** Each part has a `name`, a `hold` and a `theoretical_hold`. */
export function holdPlot(parts, money) {
  const ticks = ticksFor(parts.flatMap((part) => [part.hold, part.theoretical_hold]));
  const y = (amount) => BOTTOM - ((BOTTOM - TOP) * (amount - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const letters = Math.max(...ticks.map((amount) => money.brief(amount).length));
  const slot = 100 / parts.length;
  const width = Math.min(WIDEST_BAR, slot * 0.7);
  const namedEvery = Math.ceil(parts.length / MOST_NAMES);

  const rule = (amount) => [
    svg("line", { class: amount ? "rule" : "axis", x2: "100%", y1: y(amount), y2: y(amount) }),
    svg("text", { x: -6, y: y(amount) + 4, "text-anchor": "end" }, money.brief(amount)),
  ];
  function bar({ name, hold, theoretical_hold: expected }, place) {
    const x = slot * (place + 0.5);
    const [top, bottom] = [y(Math.max(0, hold)), y(Math.min(0, hold))];
    const [x1, x2] = [`${x - width * 0.65}%`, `${x + width * 0.65}%`];
    return svg(
      "g",
      {},
      svg("title", {}, `${name}: ${money.exact(hold)}, and in theory ${money.exact(expected)}`),
      svg("rect", { class: "bar", x: `${x - width / 2}%`, width: `${width}%`, y: top, height: bottom - top }),
      svg("line", { class: "expected", x1, x2, y1: y(expected), y2: y(expected) }),
    );
  }
  const names = parts
    .filter((_, place) => place % namedEvery === 0)
    .map(({ name }) => h("bdi", {}, name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name));
  const label = "The hold beside the theoretical hold. The tables below give the same figures.";
  return h(
    "figure",
    { class: "hold-plot", "--letters": letters },
    svg("svg", { height: HEIGHT, role: "img", "aria-label": label }, ticks.map(rule), parts.map(bar)),
    h("div", { class: namedEvery > 1 ? "under sparse" : "under", "--each": `${slot * namedEvery}%` }, names),
    h("figcaption", {}, h("small", {}, "A bar is the hold, and the line across it the theoretical hold.")),
  );
}

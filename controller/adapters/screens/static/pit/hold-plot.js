// Bars of the hold, each with a mark at its theoretical hold. Nothing is told by colour alone, so it prints.

import { h, svg } from "../core/dom.js";

const [WIDTH, HEIGHT] = [760, 190];
const [TOP, BOTTOM] = [10, 164];
const LETTER_WIDTH = 7.5; // in the widest font that a kiosk falls back on
const WIDEST_BAR = 56;
const MOST_NAMES = 10;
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
  const left = 6 + LETTER_WIDTH * Math.max(...ticks.map((amount) => money.brief(amount).length));
  const slot = (WIDTH - left) / parts.length;
  const width = Math.min(WIDEST_BAR, slot * 0.7);
  const namedEvery = Math.ceil(parts.length / MOST_NAMES);

  const rule = (amount) => [
    svg("line", { class: amount ? "rule" : "axis", x1: left, x2: WIDTH, y1: y(amount), y2: y(amount) }),
    svg("text", { x: left - 6, y: y(amount) + 4, "text-anchor": "end" }, money.brief(amount)),
  ];
  function bar({ name, hold, theoretical_hold: expected }, place) {
    const x = left + slot * (place + 0.5);
    const [top, bottom] = [y(Math.max(0, hold)), y(Math.min(0, hold))];
    const brief = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    return svg(
      "g",
      {},
      svg("title", {}, `${name}: ${money.exact(hold)}, and in theory ${money.exact(expected)}`),
      svg("rect", { class: "bar", x: x - width / 2, width, y: top, height: bottom - top }),
      svg("path", { class: "expected", d: `M${x - width * 0.65} ${y(expected)}h${width * 1.3}` }),
      place % namedEvery === 0 && svg("text", { x, y: HEIGHT - 8, "text-anchor": "middle" }, brief),
    );
  }
  const label = "The hold beside the theoretical hold. The tables below give the same figures.";
  return h(
    "figure",
    { class: "hold-plot" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ticks.map(rule),
      parts.map(bar),
    ),
    h("figcaption", {}, h("small", {}, "A bar is the hold, and the line across it the theoretical hold.")),
  );
}

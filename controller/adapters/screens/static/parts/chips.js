// Chips: their values at this table, and how they are drawn.

import { svg } from "../core/dom.js";
import { label } from "./shapes.js";

const MULTIPLES = [1, 2, 5, 10, 20, 100]; // of the table's minimum

/** `inside` says whether the game has inside limits. */
export function chipSet({ limits }, money, inside) {
  const least = Math.min(limits.outside_min, inside ? limits.inside_min : Infinity);
  const most = Math.max(limits.outside_max, inside ? limits.inside_max : 0);
  const ladder = MULTIPLES.map((multiple) => multiple * least).filter((value) => value <= most);
  // Every position must be playable with one chip, whatever its minimum.
  const floor = Math.max(limits.outside_min, inside ? limits.inside_min : 0);
  const values = floor > ladder.at(-1) ? [...ladder.slice(0, MULTIPLES.length - 1), floor] : ladder;

  /** A stack worth `amount`, round the origin, in the colour of its largest chip. */
  function draw(amount, pending = false) {
    const text = money.onChip(amount);
    const colour = Math.max(
      0,
      values.findLastIndex((value) => value <= amount),
    );
    return svg(
      "g",
      { class: `chip chip-${colour}${pending ? " pending" : ""}` },
      svg("circle", { class: "shadow", r: 20.5, cy: 3 }),
      svg("circle", { class: "clay", r: 20 }),
      svg("circle", { class: "inserts", r: 17.3, pathLength: 24 }),
      svg("circle", { class: "inlay", r: 13.2 }),
      label(text, [0, 0], { "font-size": Math.min(17, 39 / text.length) }),
      pending && svg("circle", { class: "waiting", r: 21, pathLength: 24 }),
    );
  }

  /** A stake behind bars. */
  const drawImprisoned = (amount) =>
    svg(
      "g",
      { class: "imprisoned" },
      draw(amount),
      svg("path", {
        class: "bars",
        d: "M-22-21h44v42h-44zM-14-21v42M14-21v42M-5-21v11M5-21v11M-5 21v-11M5 21v-11",
      }),
    );

  return {
    values,
    least,
    draw,
    drawImprisoned,
    alone: (...stack) => svg("svg", { viewBox: "-23 -22 46 46", "aria-hidden": "true" }, draw(...stack)),
  };
}

/** The radius that `draw` gives a chip. */
export const CHIP_RADIUS = 20;

/** What `bets` put on each position, with call bets spread out. */
export function totalsOf(bets, wagers) {
  const totals = new Map();
  for (const { on, stake } of bets) {
    for (const [position, chips] of Object.entries(wagers.get(on).chips)) {
      totals.set(position, (totals.get(position) ?? 0) + stake * chips);
    }
  }
  return totals;
}

// Every table's tile. Those that need a supervisor come first, and all are as large as the screen allows.

import { h, redraw } from "../core/dom.js";
import { tile } from "./tile.js";

const TILE = { width: 19, height: 15 }; // in em, with the gap
const LEAST_EM = 12; // in px. If the tiles do not fit at this size, the page scrolls
const MOST_EM = 44;

/** `bar` is the bar of alerts, and `turnHere` shows this page. */
export function wall(session, bar, turnHere) {
  const { tables, openPit } = session;
  const element = h("ol", { class: "tiles" });
  const tiles = tables.map((table) => ({ ...tile(table, session), rank: 2 }));
  // The bar and the title name the earliest source, so any stopped table comes before every warning.
  const [stops, warnings] = [0, 1].map(() => tables.map(() => bar.source()));

  tables.forEach((table, index) => {
    const show = openPit ? () => openPit(table.address) : turnHere;
    // A table that goes silent keeps its name, so the line alone says when an alert is new.
    const named = (alert) => alert && { ...alert, line: `${table.name}: ${alert.line}`, show };
    table.onChange = () => {
      const { stopped, warning } = tiles[index].draw();
      stops[index](named(stopped));
      warnings[index](named(warning));
      tiles[index].rank = stopped && !stopped.quiet ? 0 : warning ? 1 : 2;
      const sorted = [...tiles].sort((one, other) => one.rank - other.rank);
      const order = sorted.map((each) => tiles.indexOf(each));
      redraw(element, order, () => sorted.map((each) => each.element));
    };
    table.onChange();
  });
  new ResizeObserver(() => fit(element, tiles.length)).observe(element, { box: "border-box" });
  return { element };
}

function fit(element, count) {
  const { width, height } = element.getBoundingClientRect();
  const emWith = (columns) =>
    Math.min(width / columns / TILE.width, height / Math.ceil(count / columns) / TILE.height, MOST_EM);
  const choices = Array.from({ length: count }, (_, index) => index + 1);
  const best = choices.reduce((one, other) => (emWith(other) > emWith(one) ? other : one));
  const columns = emWith(best) >= LEAST_EM ? best : Math.floor(width / LEAST_EM / TILE.width);
  element.style.setProperty("--columns", Math.min(count, Math.max(1, columns)));
  element.style.setProperty("font-size", `${Math.max(LEAST_EM, emWith(best))}px`);
}

// Every table's tile. Those that need a supervisor come first, and all are as large as the screen allows.

import { h, redraw } from "../core/dom.js";
import { tile } from "./tile.js";

const URGENCY = ["stopped", "unseen", "warning", "passing"]; // the last, such as a misread, moves no tile
const TILE = { width: 19, height: 15.4 }; // in em, with the gap
const LEAST_EM = 12; // in px. If the tiles do not fit at this size, the page scrolls
const MOST_EM = 44;

/** `bar` is the bar of alerts, and `turnHere` shows this page. */
export function wall(session, bar, turnHere) {
  const { tables, openPit } = session;
  const element = h("ol", { class: "tiles" });
  const tiles = tables.map((table) => tile(table, session));
  // The bar and the title name the earliest source, so a table that is switched off hides no dispute.
  const sources = URGENCY.map(() => tables.map(() => bar.source()));
  const ranks = tables.map(() => URGENCY.length - 1);

  tables.forEach((table, index) => {
    const show = openPit ? () => openPit(table.address) : turnHere;
    const named = (alert) => alert && { ...alert, line: `${table.name}: ${alert.line}`, show };
    table.onChange = () => {
      const alerts = tiles[index].draw();
      URGENCY.forEach((kind, rank) => sources[rank][index](named(alerts[kind])));
      ranks[index] = URGENCY.findIndex((kind) => alerts[kind] || kind === "passing");
      const order = [...tiles.keys()].sort((one, other) => ranks[one] - ranks[other]);
      redraw(element, order, () => order.map((place) => tiles[place].element));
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

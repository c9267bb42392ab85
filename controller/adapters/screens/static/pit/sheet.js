// The parts that a table's report and the floor's have in common.

import { oneAtATime, Trouble } from "../core/api.js";
import { button, fill, h, table } from "../core/dom.js";

export const NOBODY = "Nobody signed in";
export const PLAY = ["Rounds", "Handle", "Paid", "Corrections", "Hold", "Theoretical"];

export const whole = (number) => number.toLocaleString("en");

/** The cells under the headings of `PLAY`. */
export const playOf = (part, money) => [
  whole(part.rounds),
  ...[part.handle, part.paid, part.corrections, part.hold, part.theoretical_hold].map(money.exact),
];

export const currencyName = ({ currency }) => (currency === "XXX" ? "play money" : currency);

export const dayName = (day, dateStyle = "medium") =>
  new Date(day).toLocaleDateString("en-GB", { dateStyle, timeZone: "UTC" });

export const dayInput = () =>
  h("input", { type: "date", required: true, min: "1970-01-01", max: "9000-12-31" });

export const section = (title, ...parts) => h("section", {}, h("h3", {}, title), parts);

export const listing = (headings, rows, kind = "sums") =>
  rows.length
    ? h("div", { class: "listing" }, table(headings, rows, { class: kind }))
    : h("p", { class: "quiet" }, "None.");

/** Gives a `sheet`, its `print` button, and `read()`, which fills it with what `make` resolves to. */
export function printableSheet(make) {
  const sheet = h("article", { class: "sheet", "data-harmless": true });
  const print = button("Print", printAfresh, { disabled: true });
  const say = (text) => fill(sheet, h("p", { class: "quiet", role: "status" }, text));
  const read = oneAtATime(async () => {
    print.disabled = true;
    say("Adding up…");
    try {
      fill(sheet, await make(say));
      print.disabled = false;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      fill(sheet, h("p", { class: "warning", role: "alert" }, error.message));
    }
  });
  /** Rounds have been played since the sheet was read. */
  async function printAfresh() {
    await read();
    if (!print.disabled) window.print();
  }
  return { sheet, print, read };
}

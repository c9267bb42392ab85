// One gaming day's figures for every table, by table and by croupier, for the screen and for paper.

import { button, h } from "../core/dom.js";
import { moneyFor } from "../core/money.js";
import { field } from "../pit/search.js";
import {
  currencyName,
  dayInput,
  dayName,
  listing,
  NOBODY,
  PLAY,
  playOf,
  printableSheet,
  section,
  whole,
} from "../pit/sheet.js";
import { addUp } from "./reports.js";

export function figures(session) {
  const date = dayInput();
  let wanted = "today";
  const { sheet, print, read } = printableSheet(async (say) => {
    const progress = (answered) => say(`Adding up… ${answered} of ${session.tables.length} tables`);
    const made = await addUp(session, wanted, progress);
    date.value = made.tables[0].first_day;
    return pages(made, session.clock);
  });
  function show(day) {
    wanted = day;
    read();
  }
  function onsubmit(event) {
    event.preventDefault();
    show(date.value);
  }
  const form = h(
    "form",
    { class: "search", "data-harmless": true, onsubmit },
    button("Today", () => show("today")),
    button("Yesterday", () => show("yesterday")),
    field("Day", date),
    h("button", {}, "Show"),
    print,
  );
  return { element: h("div", { class: "report" }, form, sheet), onShow: read };
}

function pages(made, clock) {
  const { tables, missing, notes, currencies } = made;
  // Each table was read at its own moment, and the sheet is as old as the first.
  const asOf = Math.min(...tables.map((report) => Date.parse(report.as_of)));
  return [
    h(
      "header",
      {},
      h(
        "h2",
        {},
        dayName(tables[0].first_day, "full"),
        h("small", {}, `${tables.length} of ${tables.length + missing.length} tables`),
        h("small", { class: "as-of" }, `Figures as of ${clock.full(asOf)}`),
      ),
      tables.some((report) => !report.closed) && h("span", { class: "tag" }, "Not over yet"),
    ),
    missing.length > 0 &&
      h(
        "div",
        { class: "warning missing", role: "status" },
        h("strong", {}, "Missing from every total"),
        missing.map(({ table, problem }) => h("p", {}, `${table}: ${problem}`)),
      ),
    Object.entries(currencies).map(([key, total]) => inOneCurrency(made, key, total)),
    notes.map((note) => h("small", {}, note)),
  ];
}

function inOneCurrency({ tables, croupiers, missing }, key, total) {
  const [money, currency] = [moneyFor(total), currencyName({ currency: key })];
  const row = (name, part, ...counts) => [
    name,
    ...playOf(part, money),
    ...[part.void_rounds, ...counts].map(whole),
  ];
  const named = (report) => [report.table, h("small", {}, `From ${report.day_starts}, ${report.timezone}`)];
  const byTable = [
    ...tables
      .filter(({ table }) => total.tables.includes(table))
      .map((report) => row(named(report), report, report.exception_count)),
    [...row(missing.length ? "Total, incomplete" : "Total", total), ""],
  ];
  const byCroupier = croupiers
    .filter((part) => total.tables.includes(part.tables[0]))
    .map((part) => row(h("bdi", {}, part.croupier ?? NOBODY), part, part.no_spins, part.misreads));
  return [
    section(
      `By table, in ${currency}`,
      listing(["Table", ...PLAY, "Void", "Exceptions"], byTable, "sums totalled"),
    ),
    section(
      `By croupier, in ${currency}`,
      listing(["Croupier", ...PLAY, "Void", "No spins", "Misreads"], byCroupier),
    ),
  ];
}

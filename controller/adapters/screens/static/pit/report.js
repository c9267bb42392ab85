// The figures of a gaming day or of several, laid out for the screen and for paper.

import { button, facts, h } from "../core/dom.js";
import { plain } from "../core/words.js";
import { holdPlot } from "./hold-plot.js";
import { field } from "./search.js";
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
} from "./sheet.js";

const DAY_MS = 86_400_000;
const EXCEPTIONS_SHOWN = 2000;

const shortDay = (day) =>
  new Date(day).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** `recall` is given the round of an exception that is pressed. */
export function report({ api, money, clock }, recall) {
  const [first, last] = [dayInput(), dayInput()];
  let wanted = { day: "today" };
  const { sheet, print, read } = printableSheet(async () => {
    const made = await api.getSlow("/v1/report", wanted.lastDays ? await lastDays(api, wanted) : wanted);
    [first.value, last.value] = [made.first_day, made.last_day];
    return pages(made, money, { clock, recall, showDay: (day) => show({ day }) });
  });
  function show(days) {
    wanted = days;
    read();
  }
  function onsubmit(event) {
    event.preventDefault();
    show({ from_day: first.value, to_day: last.value });
  }
  const form = h(
    "form",
    { class: "search", "data-harmless": true, onsubmit },
    h(
      "div",
      {},
      button("Today", () => show({ day: "today" })),
      button("Yesterday", () => show({ day: "yesterday" })),
      [7, 30].map((days) => button(`${days} days`, () => show({ lastDays: days }))),
    ),
    field("First day", first),
    field("Last day", last),
    h("div", {}, h("button", {}, "Show"), print),
  );
  return { element: h("div", { class: "report", hidden: true }, form, sheet), onShow: read };
}

/** The table says which day it is: this device may be in another time zone. */
async function lastDays(api, { lastDays: count }) {
  const { last_day: today } = await api.getSlow("/v1/report", { day: "today" });
  const first = new Date(Date.parse(today) - (count - 1) * DAY_MS);
  return { from_day: first.toISOString().slice(0, 10), to_day: today };
}

function pages(made, money, { clock, recall, showDay }) {
  const oneDay = made.days.length === 1;
  const bars = oneDay
    ? made.croupiers.map((part) => ({ ...part, name: part.croupier ?? "Nobody" }))
    : made.days.map((part) => ({ ...part, name: shortDay(part.day) }));
  const days = made.days.map((day) => [
    button(dayName(day.day), () => showDay(day.day)),
    ...playOf(day, money),
    money.exact(day.closing_balances),
    whole(day.minutes_out_of_play),
  ]);
  const croupiers = made.croupiers.map((part) => [
    h("bdi", {}, part.croupier ?? NOBODY),
    ...playOf(part, money),
    part.rounds_an_hour ?? "",
    whole(part.no_spins),
    whole(part.misreads),
  ]);
  const exceptions = made.exceptions
    .slice(0, EXCEPTIONS_SHOWN)
    .map((each) => [
      h("time", { title: each.local_time }, `${shortDay(each.local_time.slice(0, 10))}, ${clockOf(each)}`),
      plain(each.kind),
      h("bdi", {}, each.by ?? "The table"),
      [h("bdi", {}, each.by ? (each.reason ?? "") : plain(each.reason ?? "")), h("small", {}, each.detail)],
      each.round > 0 && button(each.round, () => recall(each.round), { "aria-label": `Round ${each.round}` }),
      each.amount === null ? "" : money.signed(each.amount),
    ]);
  const unlisted = made.exceptions.length - exceptions.length;
  return [
    heading(made, clock),
    takings(made, money),
    made.handle > 0 && section(oneDay ? "Hold by croupier" : "Hold by day", holdPlot(bars, money)),
    section("Players' balances", balances(made, money)),
    !oneDay && section("By day", listing(["Day", ...PLAY, "Closing", "Minutes out"], days)),
    section("By croupier", listing(["Croupier", ...PLAY, "An hour", "No spins", "Misreads"], croupiers)),
    section(
      "Exceptions",
      timeOutOfPlay(made),
      listing(["When", "Kind", "Who", "Why and what", "Round", "To players"], exceptions, "exceptions"),
      unlisted > 0 &&
        h("p", { class: "warning" }, `${whole(unlisted)} more are not listed. Choose fewer days.`),
    ),
    h("small", { class: "head" }, `Up to record ${made.head}`),
  ];
}

const clockOf = ({ local_time }) => local_time.slice(11, 19);

function heading(made, clock) {
  const days =
    made.days.length === 1
      ? dayName(made.first_day, "full")
      : `${dayName(made.first_day)} to ${dayName(made.last_day)}`;
  return h(
    "header",
    {},
    h(
      "h2",
      {},
      days,
      h(
        "small",
        {},
        `${made.table}, in ${currencyName(made)}. A day starts at ${made.day_starts}, ${made.timezone}.`,
      ),
      h("small", { class: "as-of" }, `Figures as of ${clock.full(made.as_of)}`),
    ),
    !made.closed && h("span", { class: "tag" }, "Not over yet"),
  );
}

function takings(made, money) {
  const withShare = (amount) => [
    money.exact(amount),
    made.handle > 0 && h("small", {}, `${((100 * amount) / made.handle).toFixed(2)}% of the handle`),
  ];
  return h(
    "div",
    { class: "takings" },
    facts([
      ["Rounds", [whole(made.rounds), h("small", {}, `and ${whole(made.void_rounds)} void`)]],
      ["Handle", money.exact(made.handle)],
      ["Paid", money.exact(made.paid)],
      ["Corrections", money.exact(made.corrections)],
      ["Hold", withShare(made.hold)],
      ["Theoretical", withShare(made.theoretical_hold)],
    ]),
  );
}

const balances = (made, money) =>
  facts([
    ["Opening", money.exact(made.opening_balances)],
    ["+ Money in", money.exact(made.money_in)],
    ["− Money out", money.exact(made.money_out)],
    ["− Hold", money.exact(made.hold)],
    ["= Closing", money.exact(made.closing_balances)],
    ["In prison", money.exact(made.in_prison)],
    ["Debts", money.exact(made.debts)],
  ]);

const timeOutOfPlay = (made) =>
  facts([
    ["Minutes in play", whole(made.minutes_in_play)],
    ["Out of play", whole(made.minutes_out_of_play)],
    ["Of those, in faults", whole(made.minutes_in_fault)],
    ["Closed", whole(made.minutes_closed)],
  ]);

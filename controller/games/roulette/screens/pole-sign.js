// The pole sign: the last number, and how the numbers have come of late.

import { oneAtATime } from "../core/api.js";
import { facts, fill, h, redraw, setText } from "../core/dom.js";
import { locale, sentences, t, tn } from "../core/language.js";
import { pocketBadge } from "./badges.js";
import { pocketsOf } from "./pockets.js";
import { betName } from "./words.js";

const CHANGED_BY = ["round_settled", "round_void", "round_corrected"];
const EVEN_CHANCES = [
  ["red", "black"],
  ["odd", "even"],
  ["low", "high"],
];
const PERCENT = new Intl.NumberFormat(locale, { style: "percent" });

export const poleSign = (session, plaque) => [lastNumber(session.link), statistics(session, plaque)];

function lastNumber(link) {
  const element = h("section", { class: "last-number", "aria-label": t("Last number") });
  link.watch(({ recent: [last] }) =>
    redraw(element, [last], () => last && [h("h3", {}, t("Last number")), pocketBadge(last.pocket)]),
  );
  return element;
}

function statistics({ api, link }, plaque) {
  const [hot, cold] = [t("Hot numbers"), t("Cold numbers")].map((name) =>
    h("ol", { class: "recent", "aria-label": name }),
  );
  const shares = h("section", { class: "plaque shares", "aria-label": t("Shares") });
  const note = h("p", { class: "quiet" });
  const read = oneAtATime(async () => {
    const counted = await api.get("/v1/hot-and-cold");
    fill(hot, counted.hot.map(entry));
    fill(cold, counted.cold.map(entry));
    fill(
      shares,
      EVEN_CHANCES.map((pair) => shareBar(pair, counted)),
    );
    setText(note, basis(counted.spins));
  });
  link.keepFresh(read, ({ type }) => CHANGED_BY.includes(type));
  const extremes = [plaque("hot", t("Hot"), hot), plaque("cold", t("Cold"), cold)];
  return h("div", { class: "statistics" }, extremes, shares, note);
}

const entry = ({ pocket, hits }) => h("li", {}, pocketBadge(pocket), h("small", {}, `${hits}×`));

/** Two opposite chances, and between them the zeros, which belong to neither. */
function shareBar(pair, { hits, spins }) {
  const [left, right] = pair.map((on) => pocketsOf(on).reduce((sum, pocket) => sum + (hits[pocket] ?? 0), 0));
  const parts = [
    [pair[0], left],
    ["zero", spins - left - right],
    [pair[1], right],
  ];
  return h(
    "div",
    {},
    facts(parts.map(([on, count]) => [betName(on), spins ? PERCENT.format(count / spins) : "–"])),
    h(
      "div",
      { class: "share-bar" },
      parts.map(([on, count]) => h("span", { "data-chance": on, "--count": count })),
    ),
  );
}

function basis(spins) {
  if (spins === 0) return "";
  const span = tn("In the last spin.", "In the last {count} spins.", spins);
  return sentences(span, t("Past spins do not change the odds."));
}

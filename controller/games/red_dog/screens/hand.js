// The Red Dog layout: the hand, and the puck on its spread.

import { h, redraw } from "../core/dom.js";
import { oddsToOne } from "../core/words.js";
import { playingCard } from "../cards/faces.js";
import { t } from "../core/language.js";
import { oddsOnSpread } from "./spread.js";

const SPREADS = Array.from({ length: 11 }, (_, index) => index + 1);
const CLEARED = ["closed", "waiting", "fault"]; // phases in which the last cards count for nothing
// The third card is laid between the first two.
const PLACES = [
  [0, t("First card")],
  [2, t("Third card")],
  [1, t("Second card")],
];

export function hand(link) {
  const places = PLACES.map(([dealt, name]) => {
    const place = h("div", { class: "place" });
    link.watch(({ cards, phase }) => {
      const card = CLEARED.includes(phase) ? undefined : cards[dealt];
      redraw(place, card ?? null, () => (card ? playingCard(card) : h("span", {}, name)));
    });
    return place;
  });
  return h("div", { class: "hand" }, places);
}

export function spreadTrack(link) {
  const element = h("div", { class: "spreads", role: "group", "aria-label": t("Spread") });
  const { pays } = link.view.rules;
  link.watch((view) => {
    const shown = CLEARED.includes(view.phase) ? null : view.spread;
    redraw(element, shown, () => [
      SPREADS.map((spread) =>
        h(
          "span",
          { class: spread === shown ? "spread puck" : "spread", "aria-current": spread === shown && "true" },
          spread,
        ),
      ),
      [1, 2, 3, 4].map((spread) => h("span", { class: "odds" }, oddsToOne(oddsOnSpread(spread, pays)))),
    ]);
  });
  return element;
}

/** [hand, what it pays] */
export const redDogPays = (pays) => [
  ...[1, 2, 3].map((spread) => [t("Spread {spread}", { spread }), oddsToOne(oddsOnSpread(spread, pays))]),
  [t("Spread 4 to 11"), oddsToOne(pays.spread_4_or_more)],
  [t("Three of a kind"), oddsToOne(pays.three_of_a_kind)],
  [t("Pair or consecutive"), t("Push")],
];

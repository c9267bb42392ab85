// Results in small: one of them, and the row of recent ones.

import { h, redraw } from "../core/dom.js";
import { colourOf, verdictOf } from "../core/games.js";
import { capital, pocketName } from "../core/words.js";
import { smallCard } from "./cards.js";

const VERDICTS = { win: "Win", lose: "House", push: "Push", trips: "Trips" };

export const pocketBadge = (pocket) =>
  h("span", { class: `pocket ${colourOf(pocket)}`, role: "img", "aria-label": pocketName(pocket) }, pocket);

export const resultBadge = (result) =>
  result.pocket
    ? pocketBadge(result.pocket)
    : h("span", { class: "small-hand" }, result.cards.map(smallCard));

/** A round's result, or its status if it has none. */
export const outcomeBadge = (round) =>
  round.result ? resultBadge(round.result) : h("span", { class: "tag" }, capital(round.status));

/** Newest first. Those that do not fit are cut off whole. */
export function recentResults(link) {
  const element = h("ol", { class: "recent", "aria-label": "Recent results, newest first" });
  const caption = ({ pocket, cards }) => (pocket ? colourOf(pocket) : VERDICTS[verdictOf(cards)]);
  link.watch(({ recent }) =>
    redraw(element, recent, () =>
      recent.length
        ? recent.map((result) => h("li", {}, resultBadge(result), h("small", {}, caption(result))))
        : h("li", { class: "quiet" }, "No results yet"),
    ),
  );
  return element;
}

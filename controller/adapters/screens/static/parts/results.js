// Results in small: one of them, and the row of recent ones.

import { h, redraw } from "../core/dom.js";
import { capital } from "../core/words.js";
import { resultBadge, resultCaption } from "../game/game.js";

/** A round's result, or its status if it has none. */
export const outcomeBadge = (round) =>
  round.result ? resultBadge(round.result) : h("span", { class: "tag" }, capital(round.status));

/** Newest first. Those that do not fit are cut off whole. */
export function recentResults(link) {
  const element = h("ol", { class: "recent", "aria-label": "Recent results, newest first" });
  link.watch(({ recent }) =>
    redraw(element, recent, () =>
      recent.length
        ? recent.map((result) => h("li", {}, resultBadge(result), h("small", {}, resultCaption(result))))
        : h("li", { class: "quiet" }, "No results yet"),
    ),
  );
  return element;
}

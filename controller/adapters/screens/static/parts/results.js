// Results in small: one of them, and the row of recent ones.

import { h, redraw } from "../core/dom.js";
import { t, tc } from "../core/language.js";
import { resultBadge, resultCaption } from "../game/game.js";

const WITHOUT_RESULT = { open: tc("round", "Open"), void: t("Void") };

/** A round's result, or its status if it has none. */
export const outcomeBadge = (round) =>
  round.result ? resultBadge(round.result) : h("span", { class: "tag" }, WITHOUT_RESULT[round.status]);

/** Newest first. Those that do not fit are cut off whole. */
export function recentResults(link) {
  const element = h("ol", { class: "recent", "aria-label": t("Recent results, newest first") });
  link.watch(({ recent }) =>
    redraw(element, recent, () =>
      recent.length
        ? recent.map((result) => h("li", {}, resultBadge(result), h("small", {}, resultCaption(result))))
        : h("li", { class: "quiet" }, t("No results yet")),
    ),
  );
  return element;
}

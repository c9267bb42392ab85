// The table's limits and house rules, as its placard gives them.

import { t } from "../core/language.js";
import { placard } from "../game/game.js";

/** [name, value] pairs. */
export function limitFacts(view, money) {
  const most = view.limits.round_max;
  return placard(view, money, most ? [[t("Most in a round"), money.brief(most)]] : []);
}

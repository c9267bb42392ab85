// The rules and pay table, as this table is set up.

import { show } from "../core/dialog.js";
import { facts, h, table } from "../core/dom.js";
import { t } from "../core/language.js";
import { rulesAndPays } from "../game/game.js";
import { limitFacts } from "../parts/limits.js";

export function showRules({ link, me, money }) {
  const { view } = link;
  const { pays, rules } = rulesAndPays(view.rules);
  const everyTable = [
    t("Limits apply to your total on each position. A win also returns its stake."),
    t("A fault before the result is recorded voids the round, and every stake goes back. If this screen loses its connection, your bets stand."),
  ];
  show(
    t("Rules and pay table"),
    facts(limitFacts(view, money)),
    table([t("Bet"), t("Pays")], pays, { class: "figures" }),
    h(
      "ul",
      {},
      [...rules, ...everyTable].map((rule) => h("li", {}, rule)),
    ),
    h("p", { class: "quiet" }, `tableside ${me.version} · ${view.id}`),
  );
}

// The player's own past rounds.

import { show } from "../core/dialog.js";
import { button, h, table } from "../core/dom.js";
import { t } from "../core/language.js";
import { sum } from "../core/money.js";
import { attempt } from "../core/notices.js";
import { dateAndTimeOf, plain } from "../core/words.js";
import { betName } from "../game/game.js";
import { outcomeBadge } from "../parts/results.js";

const OUTCOMES = {
  accepted: t("Accepted"),
  won: t("Won"),
  lost: t("Lost"),
  push: t("Push"),
  void: t("Void"),
  half: t("Half"),
  in_prison: t("In prison"),
  freed: t("Freed"),
  forfeited: t("Forfeited"),
};

export function showHistory({ money }, seat) {
  const list = h("div", { class: "past-rounds" });
  const problem = h("p", { class: "problem", role: "alert" });
  const more = button(t("Earlier rounds"), load);
  let before = null;
  async function load() {
    more.disabled = true;
    problem.textContent = "";
    await attempt(
      async () => {
        const { rounds, next } = await seat.pastRounds(before);
        list.append(...rounds.map((round) => pastRound(round, money)));
        before = next;
        more.hidden = next === null;
        if (more.hidden && !list.children.length)
          list.append(h("p", { class: "quiet" }, t("You have not played a round here yet.")));
      },
      (message) => (problem.textContent = message),
    );
    more.disabled = false;
  }
  show(t("Your rounds"), list, problem, more);
  load();
}

function pastRound(round, money) {
  const total = (field) => money.exact(sum(round.bets.map((bet) => bet[field] ?? 0)));
  const rows = round.bets.map((bet) => [
    bet.choice === "raise"
      ? t("Ante {ante} and raise {raise}", {
          ante: money.brief(bet.stake),
          raise: money.brief(bet.amount - bet.stake),
        })
      : betName(bet.on),
    OUTCOMES[bet.status] ?? plain(bet.status),
    money.exact(bet.amount),
    bet.payout === null ? "" : money.exact(bet.payout),
  ]);
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h(
        "span",
        {},
        t("Round {round}", { round: round.round }),
        h("small", {}, dateAndTimeOf(round.opened_at), round.corrected && ` · ${t("corrected")}`),
      ),
      outcomeBadge(round),
      h(
        "span",
        {},
        t("Paid {amount}", { amount: total("payout") }),
        h("small", {}, t("Staked {amount}", { amount: total("amount") })),
      ),
    ),
    table([t("Bet"), t("Outcome"), t("Staked"), t("Paid")], rows, { class: "figures" }),
  );
}

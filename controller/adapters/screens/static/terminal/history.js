// The player's own past rounds.

import { show } from "../core/dialog.js";
import { button, h, table } from "../core/dom.js";
import { sum } from "../core/money.js";
import { attempt } from "../core/notices.js";
import { dateAndTimeOf, plain } from "../core/words.js";
import { betName } from "../game/game.js";
import { outcomeBadge } from "../parts/results.js";

export function showHistory({ money }, seat) {
  const list = h("div", { class: "past-rounds" });
  const problem = h("p", { class: "problem", role: "alert" });
  const more = button("Earlier rounds", load);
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
          list.append(h("p", { class: "quiet" }, "You have not played a round here yet."));
      },
      (message) => (problem.textContent = message),
    );
    more.disabled = false;
  }
  show("Your rounds", list, problem, more);
  load();
}

function pastRound(round, money) {
  const total = (field) => money.exact(sum(round.bets.map((bet) => bet[field] ?? 0)));
  const rows = round.bets.map((bet) => [
    bet.choice === "raise"
      ? `${betName(bet.on)} ${money.brief(bet.stake)} and raise ${money.brief(bet.amount - bet.stake)}`
      : betName(bet.on),
    plain(bet.status),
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
        `Round ${round.round}`,
        h("small", {}, dateAndTimeOf(round.opened_at), round.corrected && " · corrected"),
      ),
      outcomeBadge(round),
      h("span", {}, `Paid ${total("payout")}`, h("small", {}, `Staked ${total("amount")}`)),
    ),
    table(["Bet", "Outcome", "Staked", "Paid"], rows, { class: "figures" }),
  );
}

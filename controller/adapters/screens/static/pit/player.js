// One player's money, for a dispute.

import { facts } from "../core/dom.js";
import { sum } from "../core/money.js";

/** What they `staked` in a round and were `paid`, as it stands now. A bet that was taken back counts for neither. */
export async function moneyIn(api, round, player) {
  const stood = [];
  for (let after = 0; after !== null;) {
    const page = await api.get(`/v1/rounds/${round}/bets`, { player, after });
    stood.push(...page.bets.filter(({ status }) => status !== "withdrawn"));
    after = page.next;
  }
  return {
    staked: sum(stood.map(({ amount }) => amount)),
    paid: sum(stood.map(({ payout }) => payout ?? 0)),
  };
}

export const holdings = ({ balance, at_stake: atStake, in_prison: inPrison }, { link, money }) =>
  facts([
    [
      "Balance now",
      link.view.rules.wallet === "operator" ? "In the operator's wallet" : money.exact(balance),
    ],
    atStake > 0 && ["On the table", money.exact(atStake)],
    inPrison > 0 && ["In prison", money.exact(inPrison)],
  ]);

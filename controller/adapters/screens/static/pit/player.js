// One player's money, for a dispute.

import { facts } from "../core/dom.js";

export const hasMoney = ({ balance, at_stake: atStake, in_prison: inPrison }) =>
  Boolean(balance || atStake || inPrison);

export const holdings = ({ balance, at_stake: atStake, in_prison: inPrison }, { link, money }) =>
  facts([
    [
      "Balance now",
      link.view.rules.wallet === "operator" ? "In the operator's wallet" : money.exact(balance),
    ],
    atStake > 0 && ["On the table", money.exact(atStake)],
    inPrison > 0 && ["In prison", money.exact(inPrison)],
  ]);

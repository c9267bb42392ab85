// At a table that holds no balances, the balance is the operator's wallet's, as the bridge last read it.

import { h } from "../core/dom.js";

const AGAIN_MS = 5000;

export const playsFromWallet = ({ link }) => link.view.rules.wallet === "operator";

/** The player can pay in elsewhere, and a wallet can be slow. Neither makes an event at the table. */
export function followWallet(seat, minimum) {
  let timer = null;
  seat.watch((view, { balance, pending, wallet_problem: problem }) => {
    if (timer || !(problem || pending || balance < minimum)) return;
    timer = setTimeout(() => ((timer = null), seat.catchUp({ spread: true })), AGAIN_MS);
  });
  document.addEventListener("visibilitychange", () => document.hidden || seat.catchUp());
}

/** Why the player cannot bet, or null. */
export function walletTrouble(
  { balance, at_stake: atStake, pending, wallet_problem: problem },
  minimum,
  money,
) {
  if (problem) return problem.message;
  if (balance >= minimum || atStake || pending > 0) return null;
  return `Your wallet holds less than the minimum of ${money.brief(minimum)}.`;
}

export const walletPrompt = (trouble) => trouble && h("div", { class: "prompt" }, h("p", {}, trouble));

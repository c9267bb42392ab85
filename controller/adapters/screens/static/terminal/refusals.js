// Why a change of bets was not made, in the player's words, and what they can do about it.

import { Trouble } from "../core/api.js";
import { sum } from "../core/money.js";
import { betName, limitsOf } from "../game/game.js";
import { totalsOf } from "../parts/chips.js";
import { playsFromWallet } from "./wallet.js";

export const TOO_LATE = "Betting has closed, so your bets are as they were.";
export const PAUSED = "Bets are paused for a moment. Try again when they open.";

/** The controller has the last word, but does not name the position or the amount. */
export function checkLimits({ link, money, wagers }, before, wanted) {
  const already = totalsOf(before, wagers);
  for (const [position, total] of totalsOf(wanted, wagers)) {
    const had = already.get(position) ?? 0;
    const [least, most] = limitsOf(position, link.view.limits);
    const name = betName(position);
    if (total < least && total !== had) {
      const advice = total < had ? "Take the rest off it first." : "Use a larger chip.";
      throw new Trouble(`The minimum on ${name} is ${money.brief(least)}. ${advice}`);
    }
    if (total > most && total > had) {
      const advice =
        had < most ? `There is room for ${money.brief(most - had)}.` : "You have that there already.";
      throw new Trouble(`The maximum on ${name} is ${money.brief(most)}. ${advice}`);
    }
  }
}

/** Rewords the controller's refusal of a change. */
export function inPlayersWords(error, { link, money, wagers }, account, { taken, put }) {
  const costOf = (bets) => sum([...totalsOf(bets, wagers).values()]);
  const cost = costOf(put) - costOf(taken);
  const chips = put.length === 1 && !taken.length ? cost / put[0].stake : null;
  const price = `${chips ? betName(put[0].on) : "That"} costs ${money.brief(cost)}${
    chips > 1 ? `, for ${chips} chips of ${money.brief(put[0].stake)}` : ""
  }.`;
  if (error.inDoubt) {
    const text = "The table did not answer, so that change may not be made. Check your chips.";
    return Object.assign(new Trouble(text), { sticky: true });
  }
  switch (error.code) {
    case "insufficient_funds":
      if (playsFromWallet({ link })) return taken.length ? error : new Trouble(`${price} ${error.message}`);
      return new Trouble(`${price} Your balance is ${money.exact(account.balance)}: bet less, or buy in.`);
    case "above_round_maximum": {
      const [most, down] = [link.view.limits.round_max, account.at_stake].map(money.brief);
      return new Trouble(`${price} You have ${down} down, and the most in a round is ${most}.`);
    }
    case "betting_closed":
    case "wrong_round":
      return new Trouble(TOO_LATE);
    case "wheel_not_heard":
    case "shoe_not_heard":
      return new Trouble(PAUSED);
    case "not_standing":
    case "above_maximum":
    case "below_minimum":
      return new Trouble(
        "Your bets had changed on another screen, so this did not fit. Look, and try again.",
      );
  }
  return error;
}

// Why a change of bets was not made, in the player's words, and what they can do about it.

import { Trouble } from "../core/api.js";
import { betName, limitsOf } from "../game/game.js";
import { totalsOf } from "../parts/chips.js";
import { costOf } from "./account.js";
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

/** Refuses one tap too many by itself, where the controller would refuse all that were sent with it. */
export function checkMoney(session, seat, bets, change) {
  if (!seat.isUpToDate) return;
  const [{ account }, { link, wagers }] = [seat, session];
  const [down, cost] = [costOf(bets, wagers), priceOf(change, wagers)];
  if (cost <= 0) return;
  const most = link.view.limits.round_max;
  if (most && down + cost > most) throw aboveRoundMaximum(session, change, down);
  // A wallet may have been filled since it was read, so only the wallet can say no.
  const balance = account.balance + account.at_stake - down;
  if (!playsFromWallet(session) && cost > balance) throw lackOfMoney(session, change, balance);
}

const priceOf = ({ taken, put }, wagers) => costOf(put, wagers) - costOf(taken, wagers);

function priceInWords({ money, wagers }, change) {
  const cost = priceOf(change, wagers);
  if (change.put.length !== 1 || change.taken.length) return `Those chips cost ${money.brief(cost)}.`;
  const [{ on, stake }] = change.put;
  return cost === stake
    ? `${betName(on)} costs ${money.brief(cost)}.`
    : `${betName(on)} costs ${money.brief(cost)}, for ${cost / stake} chips of ${money.brief(stake)}.`;
}

function lackOfMoney(session, change, balance) {
  const advice = `Your balance is ${session.money.exact(balance)}: bet less, or buy in.`;
  return Object.assign(new Trouble(`${priceInWords(session, change)} ${advice}`), { lacksMoney: true });
}

function aboveRoundMaximum(session, change, down) {
  const [most, staked] = [session.link.view.limits.round_max, down].map(session.money.brief);
  const advice = `You have ${staked} down, and the most in a round is ${most}.`;
  return new Trouble(`${priceInWords(session, change)} ${advice}`);
}

/** Rewords the controller's refusal of a change. */
export function inPlayersWords(error, session, { account }, change) {
  if (error.inDoubt) {
    const text = "The table did not answer, so that change may not be made. Check your chips.";
    return Object.assign(new Trouble(text), { sticky: true });
  }
  switch (error.code) {
    case "insufficient_funds":
      if (!playsFromWallet(session)) return lackOfMoney(session, change, account.balance);
      return change.taken.length ? error : new Trouble(`${priceInWords(session, change)} ${error.message}`);
    case "above_round_maximum":
      return aboveRoundMaximum(session, change, account.at_stake);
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

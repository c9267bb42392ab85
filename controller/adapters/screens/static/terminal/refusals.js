// Why something was refused, in the player's words, and what they can do about it.

import { Trouble } from "../core/api.js";
import { lookUp, sentences, t, tn } from "../core/language.js";
import { betName, limitsOf } from "../game/game.js";
import { totalsOf } from "../parts/chips.js";
import { costOf } from "./account.js";
import { playsFromWallet } from "./wallet.js";

export const TOO_LATE = t("Betting has closed, so your bets are as they were.");
export const PAUSED = t("Bets are paused for a moment. Try again when they open.");

const CHANGED = t("Your bets had changed on another screen, so this did not fit. Look, and try again.");
const OPEN_AGAIN = t("This link no longer works. Open the table again from your casino's page.");
const GOES_BACK = t("Anything that was taken from your wallet goes back.");

// By the code that the table or the bridge gives.
const REFUSALS = {
  betting_closed: TOO_LATE,
  wrong_round: TOO_LATE,
  wheel_not_heard: PAUSED,
  shoe_not_heard: PAUSED,
  not_standing: CHANGED,
  above_maximum: CHANGED,
  below_minimum: CHANGED,
  withdrawn: CHANGED,
  unknown_bet: CHANGED,
  above_round_maximum: t("That is more than one player may stake in a round."),
  balance_too_large: t("The balance is too large to bet from: cash out first."),
  too_many_bets: t("This round can take no more bets."),
  too_late: t("That came too late."),
  wrong_phase: t("That is not possible now."),
  already_decided: t("You have made that choice already."),
  too_many_requests: t("That was too much at once."),
  unauthorized: OPEN_AGAIN,
  too_many_failures: OPEN_AGAIN,
  token_ended: OPEN_AGAIN,
  no_session: OPEN_AGAIN,
  use_the_bridge: OPEN_AGAIN,
  wallet_unavailable: sentences(t("Your wallet did not answer, so nothing was placed."), GOES_BACK),
  table_unavailable: sentences(t("The table did not answer, so nothing was placed."), GOES_BACK),
  forgotten: sentences(t("The table has no record of that bet."), GOES_BACK),
  interrupted: sentences(t("The service restarted, so nothing was placed."), GOES_BACK),
  bridge_busy: sentences(t("Too many bets came at once, so nothing was placed."), GOES_BACK),
};
// In English, these are what the bridge says for a wallet that gives no message.
const WALLET_REFUSALS = {
  insufficient_funds: t("There is not enough money in your wallet."),
  session_expired: t("Your session with the casino has ended. Sign in there again."),
  unknown_player: t("The casino has no wallet for you."),
  player_blocked: t("Your account cannot play at the moment. The casino's support can tell you why."),
  limit_reached: t("That would go over a limit that is set on your account."),
  wrong_currency: t("Your wallet is not in this table's currency."),
};
const NO_BALANCE = {
  wallet_unavailable: t("Your wallet is not answering at the moment."),
  bridge_busy: t("The table is busy, so your balance will follow in a moment."),
};

/** A wallet may have a message of its own, which follows as it is. */
function walletRefusal({ error, message }) {
  const words = WALLET_REFUSALS[error] ?? t("Your wallet refused that.");
  return sentences(words, lookUp(message) !== words && message);
}

export const walletProblem = (problem) => NO_BALANCE[problem.error] ?? walletRefusal(problem);

/** Stands in for a reply's `message`, which is in English and meant for a programmer. */
export function refusalInWords(session, status, reply) {
  if (Object.hasOwn(REFUSALS, reply.error)) return REFUSALS[reply.error];
  if (status >= 500) return t("The table did not answer.");
  if (status === 409 && playsFromWallet(session)) return walletRefusal(reply);
  return t("The table refused that ({code}).", { code: reply.error });
}

/** The controller has the last word, but does not name the position or the amount. */
export function checkLimits({ link, money, wagers }, before, wanted) {
  const already = totalsOf(before, wagers);
  for (const [position, total] of totalsOf(wanted, wagers)) {
    const had = already.get(position) ?? 0;
    const [least, most] = limitsOf(position, link.view.limits);
    const bet = betName(position);
    if (total < least && total !== had) {
      const advice = total < had ? t("Take the rest off it first.") : t("Use a larger chip.");
      const limit = t("The minimum on {bet} is {amount}.", { bet, amount: money.brief(least) });
      throw new Trouble(sentences(limit, advice));
    }
    if (total > most && total > had) {
      const advice =
        had < most
          ? t("There is room for {amount}.", { amount: money.brief(most - had) })
          : t("You have that there already.");
      const limit = t("The maximum on {bet} is {amount}.", { bet, amount: money.brief(most) });
      throw new Trouble(sentences(limit, advice));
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
  const amount = money.brief(cost);
  if (change.put.length !== 1 || change.taken.length) return t("Those chips cost {amount}.", { amount });
  const [{ on, stake }] = change.put;
  const bet = betName(on);
  if (cost === stake) return t("{bet} costs {amount}.", { bet, amount });
  return tn(
    "{bet} costs {amount}, for {count} chip of {chip}.",
    "{bet} costs {amount}, for {count} chips of {chip}.",
    cost / stake,
    { bet, amount, chip: money.brief(stake) },
  );
}

function lackOfMoney(session, change, balance) {
  const advice = t("Your balance is {amount}: bet less, or buy in.", { amount: session.money.exact(balance) });
  return Object.assign(new Trouble(sentences(priceInWords(session, change), advice)), { lacksMoney: true });
}

function aboveRoundMaximum(session, change, down) {
  const [most, staked] = [session.link.view.limits.round_max, down].map(session.money.brief);
  const advice = t("You have {staked} down, and the most in a round is {most}.", { staked, most });
  return new Trouble(sentences(priceInWords(session, change), advice));
}

/** Adds the amounts to the controller's refusal of a change. */
export function inPlayersWords(error, session, { account }, change) {
  if (error.inDoubt) {
    const text = t("The table did not answer, so that change may not be made. Check your chips.");
    return Object.assign(new Trouble(text), { sticky: true });
  }
  if (error.code === "above_round_maximum") return aboveRoundMaximum(session, change, account.at_stake);
  if (error.code !== "insufficient_funds") return error;
  if (!playsFromWallet(session)) return lackOfMoney(session, change, account.balance);
  if (!change.taken.length) return new Trouble(sentences(priceInWords(session, change), error.message));
  const advice = t("It must cover the new chips before the old ones come back, so take those off first.");
  return new Trouble(sentences(error.message, advice));
}

// What an event does to a player's account, so that a crowd of terminals need not all ask at once.
// An account that was read a moment ago may already hold the event, and then stays as it is.

import { sum } from "../core/money.js";
import { totalsOf } from "../parts/chips.js";

export const totalOf = (stakes = []) => sum(stakes.map((stake) => stake.amount));

export const costOf = (bets, wagers) => sum([...totalsOf(bets, wagers).values()]);

/** The bets of `these` that are not among `those`, by their ids. */
export const except = (these, those) => these.filter((bet) => !those.some(({ id }) => id === bet.id));

/** A player's own amount among an event's. */
export const shareOf = (amounts, player) => (amounts && Object.hasOwn(amounts, player) ? amounts[player] : 0);

export const inNewRound = (account, { round }) =>
  account.round < round ? { ...account, round, bets: [], decisions: [] } : account;

/** After the bets `taken` have been withdrawn and those `put` accepted. */
export function afterChange(account, { round, taken = [], put = [] }, wagers) {
  if (account.round !== round) return account;
  const bets = except([...account.bets, ...except(put, account.bets)], taken);
  const cost = costOf(bets, wagers) - costOf(account.bets, wagers);
  return { ...account, bets, balance: account.balance - cost, at_stake: account.at_stake + cost };
}

export function afterChoice(account, { round, on, choice, cost }) {
  const open = account.decisions.find((decision) => decision.on === on && !decision.chosen);
  if (!open || account.round !== round) return account;
  return {
    ...account,
    balance: account.balance - cost,
    at_stake: account.at_stake + cost,
    decisions: account.decisions.map((each) => (each === open ? { ...each, chosen: choice } : each)),
  };
}

/** For `round_settled` and `round_void`. */
export function afterRound(account, { round, payouts, imprisoned = [], freed, forfeited }) {
  if (account.round !== round) return account;
  const played = account.bets.length > 0;
  const judged = account.prison.length > 0 && Boolean(freed?.length || forfeited?.length);
  const prison = [...(judged ? [] : account.prison), ...(played ? imprisoned : [])];
  return {
    ...account,
    balance:
      account.balance + (played ? shareOf(payouts, account.player) : 0) + (judged ? totalOf(freed) : 0),
    at_stake: 0,
    in_prison: totalOf(prison),
    bets: [],
    decisions: [],
    prison,
  };
}

/** The player's part in a round that is ending, in the shape of `Seat.last`. */
export const partIn = (account, { type, round, payouts, imprisoned = [] }) => ({
  round,
  isVoid: type === "round_void",
  bets: account.bets.map((bet) => ({
    ...bet,
    choice: account.decisions.find(({ on }) => on === bet.on)?.chosen ?? null,
    status: imprisoned.some(({ on }) => on === bet.on) ? "in_prison" : null,
  })),
  staked: account.at_stake,
  paid: shareOf(payouts, account.player),
  held: totalOf(imprisoned),
});

/** Getting back no more than was staked is no win. */
export const isWin = ({ paid, staked }) => paid > staked;

/** A part in the shape of `Seat.last`, from a round's statements. */
export const partFrom = ({ round, status, bets }) => ({
  round,
  isVoid: status === "void",
  bets,
  staked: totalOf(bets),
  paid: sum(bets.map((bet) => bet.payout ?? 0)),
  held: totalOf(bets.filter((bet) => bet.status === "in_prison")),
});

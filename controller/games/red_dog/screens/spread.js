// The facts about a hand that drawing it takes. What is paid always comes from the controller.

import { RANKS } from "../cards/deck.js";

const rankOf = (card) => RANKS.indexOf(card[0]);

/** The ranks between the first two cards: 0 if they are consecutive, -1 for a pair. */
export const spreadOf = ([first, second]) => Math.abs(rankOf(first) - rankOf(second)) - 1;

export const oddsOnSpread = (spread, pays) => pays[`spread_${spread}`] ?? pays.spread_4_or_more;

/** How a finished hand ended: "win", "lose", "push" or "trips". */
export function verdictOf(cards) {
  const [first, second, third] = cards.map(rankOf);
  if (spreadOf(cards) <= 0) return first === second && second === third ? "trips" : "push";
  return Math.min(first, second) < third && third < Math.max(first, second) ? "win" : "lose";
}

export const isComplete = (cards) => cards.length === 3 || (cards.length === 2 && spreadOf(cards) === 0);

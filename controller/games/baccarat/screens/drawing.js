// The facts about a hand that showing it takes. Who has won, and what is paid, come from the controller.

export const SIDES = ["player", "banker"];

// For each total of the banker's from 3, what the player's third card must count for the banker to draw.
const BANKER_DRAWS_AGAINST = { 3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: "" };

const points = (card) => "A23456789".indexOf(card[0]) + 1;

export const total = (cards) => cards.reduce((sum, card) => sum + points(card), 0) % 10;

export const isPair = (cards) => cards[0][0] === cards[1][0];

export const isNatural = (cards) => total(cards.slice(0, 2)) >= 8;

/** Whose the next card is, or null if the hand is over. It guides a supervisor who is entering a hand. */
export function nextCard({ player, banker }) {
  if (banker.length < 2) return player.length === banker.length ? "player" : "banker";
  if (banker.length === 3 || isNatural(player) || isNatural(banker)) return null;
  if (player.length === 2) return total(player) <= 5 ? "player" : total(banker) <= 5 ? "banker" : null;
  const draws = total(banker) <= 2 || BANKER_DRAWS_AGAINST[total(banker)].includes(points(player[2]));
  return draws ? "banker" : null;
}

/** So that the supervisor sees what those cards come to before they are sent. */
export const winnerOf = ({ player, banker }) =>
  total(player) === total(banker) ? "tie" : total(player) > total(banker) ? "player" : "banker";

/** Gives each card to its side. */
export function deal(cards) {
  const hands = { player: [], banker: [] };
  for (const card of cards) hands[nextCard(hands)].push(card);
  return hands;
}

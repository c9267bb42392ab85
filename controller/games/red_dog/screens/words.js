// How the screens speak of Red Dog.

import { shoeAnnouncement } from "../cards/croupier.js";
import { handName } from "../cards/deck.js";
import { capital, count, say } from "../core/words.js";
import { redDogPays } from "./hand.js";
import { oddsOnSpread, spreadOf, verdictOf } from "./spread.js";

const VERDICTS = { win: "Win", lose: "House", push: "Push", trips: "Trips" };

export const resultCaption = ({ cards }) => VERDICTS[verdictOf(cards)];

function handVerdict(cards, pays) {
  const spread = spreadOf(cards);
  return {
    trips: `Three of a kind pays ${pays.three_of_a_kind} to 1`,
    push: spread === 0 ? "Consecutive: a push" : "A pair: a push",
    win: `Players win ${oddsOnSpread(spread, pays)} to 1`,
    lose: "The house wins",
  }[verdictOf(cards)];
}

export function announcement(view) {
  const { phase, result, spread, rules } = view;
  const held = shoeAnnouncement(view);
  if (held) return held;
  if (phase === "deciding")
    return say(
      "go",
      `Spread ${spread}: raise or call`,
      `A card in between pays ${oddsOnSpread(spread, rules.pays)} to 1.`,
    );
  if (phase === "drawing") {
    const detail = spread ? `Spread ${spread}` : "A pair: three of a kind wins, and anything else is a push.";
    return say("stop", "The third card", detail);
  }
  if (phase !== "result" || !result) return null;
  const returned = result.raises_returned ? ". Raises go back." : "";
  return say("result", handVerdict(result.cards, rules.pays), capital(handName(result)) + returned);
}

export const placard = ({ limits, rules }, money, perRound) => [
  ["Ante", money.range(limits.outside_min, limits.outside_max)],
  ...perRound,
  ["Shoe", capital(count(rules.decks, "deck"))],
];

export const rulesAndPays = ({ pays }) => ({
  pays: redDogPays(pays),
  rules: [
    "Choose a chip, then tap the ante. Everyone bets on the same hand. Aces are high and suits are equal.",
    "Two cards are dealt. Consecutive cards are a push. After a pair, a third card of the same rank wins, and any other is a push.",
    "Otherwise the spread is the number of ranks between them. Raise by your ante again, or call. Without a choice you call.",
    "A third card strictly between the two wins on ante and raise together. Any other card loses.",
  ],
});

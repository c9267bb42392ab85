// How the screens speak of Red Dog.

import { shoeAnnouncement } from "../cards/croupier.js";
import { decksInWords, handName } from "../cards/deck.js";
import { t } from "../core/language.js";
import { capital, say } from "../core/words.js";
import { redDogPays } from "./hand.js";
import { oddsOnSpread, spreadOf, verdictOf } from "./spread.js";

const VERDICTS = { win: t("Win"), lose: t("House"), push: t("Push"), trips: t("Trips") };

export const resultCaption = ({ cards }) => VERDICTS[verdictOf(cards)];

function handVerdict(cards, pays) {
  const spread = spreadOf(cards);
  return {
    trips: t("Three of a kind pays {odds} to 1", { odds: pays.three_of_a_kind }),
    push: spread === 0 ? t("Consecutive: a push") : t("A pair: a push"),
    win: t("Players win {odds} to 1", { odds: oddsOnSpread(spread, pays) }),
    lose: t("The house wins"),
  }[verdictOf(cards)];
}

export function announcement(view) {
  const { phase, result, spread, rules } = view;
  const held = shoeAnnouncement(view);
  if (held) return held;
  if (phase === "deciding")
    return say(
      "go",
      t("Spread {spread}: raise or call", { spread }),
      t("A card in between pays {odds} to 1.", { odds: oddsOnSpread(spread, rules.pays) }),
    );
  if (phase === "drawing") {
    const detail = spread
      ? t("Spread {spread}", { spread })
      : t("A pair: three of a kind wins, and anything else is a push.");
    return say("stop", t("The third card"), detail);
  }
  if (phase !== "result" || !result) return null;
  const cards = capital(handName(result));
  const detail = result.raises_returned ? t("{cards}. Raises go back.", { cards }) : cards;
  return say("result", handVerdict(result.cards, rules.pays), detail);
}

export const placard = ({ limits, rules }, money, perRound) => [
  [t("Ante"), money.range(limits.outside_min, limits.outside_max)],
  ...perRound,
  [t("Shoe"), decksInWords(rules.decks)],
];

export const rulesAndPays = ({ pays }) => ({
  pays: redDogPays(pays),
  rules: [
    t("Choose a chip, then tap the ante. Everyone bets on the same hand. Aces are high and suits are equal."),
    t("Two cards are dealt. Consecutive cards are a push. After a pair, a third card of the same rank wins, and any other is a push."),
    t("Otherwise the spread is the number of ranks between them. Raise by your ante again, or call. Without a choice you call."),
    t("A third card strictly between the two wins on ante and raise together. Any other card loses."),
  ],
});

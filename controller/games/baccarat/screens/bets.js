// The bets on offer, with their limits and odds, as this table is set up.

import { decksInWords } from "../cards/deck.js";
import { sentences, t, tc } from "../core/language.js";
import { oddsToOne } from "../core/words.js";
import { SIDES, isPair, total } from "./drawing.js";

const BANKER_ODDS = {
  standard: t("19 to 20"),
  six_pays_half: t("1 to 1, 6 pays half"),
  ez: t("1 to 1, Dragon pushes"),
};
const COMMISSIONS = {
  standard: t("A win on the banker pays 19 to 20, which is even money less 5%."),
  six_pays_half: t("A win on the banker pays even money, but only half of that if the banker wins with 6."),
  ez: t("A win on the banker pays even money, but the bet pushes if the banker wins with a three-card 7."),
};

const BET_NAMES = {
  player: t("Player"),
  banker: t("Banker"),
  tie: t("Tie"),
  "player-pair": t("Player pair"),
  "banker-pair": t("Banker pair"),
  "dragon-7": t("Dragon 7"),
  "panda-8": t("Panda 8"),
};

/** Stands for a winner on the roads. */
export const INITIALS = {
  player: tc("initial of Player", "P"),
  banker: tc("initial of Banker", "B"),
  tie: tc("initial of Tie", "T"),
};

export const betName = (on) => BET_NAMES[on];

/** By bet, in the order of a pay table. */
export const oddsOf = ({ commission, tie_pays: tiePays }) => ({
  player: oddsToOne(1),
  banker: BANKER_ODDS[commission],
  tie: oddsToOne(tiePays),
  "player-pair": oddsToOne(11),
  "banker-pair": oddsToOne(11),
  ...(commission === "ez" && { "dragon-7": oddsToOne(40), "panda-8": oddsToOne(25) }),
});

export const payTable = (rules) => Object.entries(oddsOf(rules)).map(([on, odds]) => [betName(on), odds]);

export const limitsOf = (position, limits) =>
  SIDES.includes(position)
    ? [limits.outside_min, limits.outside_max]
    : [limits.inside_min, limits.inside_max];

export function sideBetsWon(result, rules) {
  const winsWithThreeCards = (side, points) =>
    result.winner === side && result[side].length === 3 && total(result[side]) === points;
  return [
    isPair(result.player) && "player-pair",
    isPair(result.banker) && "banker-pair",
    winsWithThreeCards("banker", 7) && "dragon-7",
    winsWithThreeCards("player", 8) && "panda-8",
  ].filter((on) => on in oddsOf(rules));
}

export function betsWon(result, rules) {
  const sideBets = sideBetsWon(result, rules);
  return sideBets.includes("dragon-7") ? sideBets : [result.winner, ...sideBets]; // a Dragon pushes the banker
}

export const placard = ({ limits, rules }, money, perRound) => [
  [t("Player, banker"), money.range(limits.outside_min, limits.outside_max)],
  [t("Tie, side bets"), money.range(limits.inside_min, limits.inside_max)],
  ...perRound,
  [t("Shoe"), decksInWords(rules.decks)],
];

export const rulesAndPays = (rules) => ({
  pays: payTable(rules),
  rules: [
    t("Choose a chip, then tap a bet. Everyone bets on the same two hands, and the one nearer to 9 wins. A tie pushes bets on the player and the banker."),
    t("An ace counts 1, and tens and faces 0. A total is the last digit of the sum. If either side has 8 or 9 from two cards, nobody draws."),
    t("The player draws a third card on 0 to 5. If the player stands, the banker draws on 0 to 5."),
    t("If the player has drawn, the banker draws on 0 to 2; on 3 unless that card counts 8; on 4 against 2 to 7; on 5 against 4 to 7; and on 6 against 6 or 7."),
    sentences(COMMISSIONS[rules.commission], t("Winnings are rounded down, once, on your total on the bet.")),
    t("A pair bet wins if that side's first two cards have the same rank."),
    rules.commission === "ez" &&
      t("Dragon 7 wins if the banker wins with a three-card 7. Panda 8 wins if the player wins with a three-card 8."),
    t("The roads chart past hands, and predict nothing. A dot at the top left is a banker pair, one at the bottom right a player pair, and a green stroke a tie. In the three small roads a plain red mark is a repeat, and a blue one with a dot or a gap is a change. P? and B? show the marks that would come next if the player or the banker won."),
  ].filter(Boolean),
});

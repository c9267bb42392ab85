// The bets on offer, with their limits and odds, as this table is set up.

import { capital, count } from "../core/words.js";
import { SIDES, isPair, total } from "./drawing.js";

const BANKER_ODDS = {
  standard: "19 to 20",
  six_pays_half: "1 to 1, 6 pays half",
  ez: "1 to 1, Dragon pushes",
};
const COMMISSIONS = {
  standard: "A win on the banker pays 19 to 20, which is even money less 5%.",
  six_pays_half: "A win on the banker pays even money, but only half of that if the banker wins with 6.",
  ez: "A win on the banker pays even money, but the bet pushes if the banker wins with a three-card 7.",
};

export const betName = (on) => capital(on.replace("-", " "));

/** By bet, in the order of a pay table. */
export const oddsOf = ({ commission, tie_pays: tiePays }) => ({
  player: "1 to 1",
  banker: BANKER_ODDS[commission],
  tie: `${tiePays} to 1`,
  "player-pair": "11 to 1",
  "banker-pair": "11 to 1",
  ...(commission === "ez" && { "dragon-7": "40 to 1", "panda-8": "25 to 1" }),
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
  ["Player, banker", money.range(limits.outside_min, limits.outside_max)],
  ["Tie, side bets", money.range(limits.inside_min, limits.inside_max)],
  ...perRound,
  ["Shoe", capital(count(rules.decks, "deck"))],
];

export const rulesAndPays = (rules) => ({
  pays: payTable(rules),
  rules: [
    "Choose a chip, then tap a bet. Everyone bets on the same two hands, and the one nearer to 9 wins. A tie pushes bets on the player and the banker.",
    "An ace counts 1, and tens and faces 0. A total is the last digit of the sum. If either side has 8 or 9 from two cards, nobody draws.",
    "The player draws a third card on 0 to 5. If the player stands, the banker draws on 0 to 5.",
    "If the player has drawn, the banker draws on 0 to 2; on 3 unless that card counts 8; on 4 against 2 to 7; on 5 against 4 to 7; and on 6 against 6 or 7.",
    `${COMMISSIONS[rules.commission]} Winnings are rounded down, once, on your total on the bet.`,
    "A pair bet wins if that side's first two cards have the same rank.",
    rules.commission === "ez" &&
      "Dragon 7 wins if the banker wins with a three-card 7. Panda 8 wins if the player wins with a three-card 8.",
    "The roads chart past hands, and predict nothing. A dot at the top left is a banker pair, one at the bottom right a player pair, and a green stroke a tie. In the three small roads a plain red mark is a repeat, and a blue one with a dot or a gap is a change. P? and B? show the marks that would come next if the player or the banker won.",
  ].filter(Boolean),
});

// Roulette's rules and pay table, as this table is set up.

import { sentences, t, tn } from "../core/language.js";
import { oddsToOne } from "../core/words.js";

const ON_ZERO = {
  lose: t("When zero comes, every outside bet loses."),
  la_partage: t("When zero comes, half of an even-money bet comes back. Dozens and columns lose."),
  en_prison: t(
    "When zero comes, take half of an even-money bet back, or leave it all in prison. The next number other than zero frees it without winnings if it would have won, and takes it if not. Without a choice you take half.",
  ),
};

export function rulesAndPays({ wheel, zero_rule: zeroRule, min_rotations: rotations }) {
  const single = wheel === "single_zero";
  const pays = [
    [t("One number"), 35],
    [t("Split: two numbers"), 17],
    [t("Street or trio: three"), 11],
    [single ? t("Corner or first four") : t("Corner: four"), 8],
    ...(single ? [] : [[t("Top line: 0, 00, 1, 2, 3"), 6]]),
    [t("Six line"), 5],
    [t("Dozen or column"), 2],
    [t("Red, black, odd, even, 1 to 18, 19 to 36"), 1],
  ];
  return {
    pays: pays.map(([bet, odds]) => [bet, oddsToOne(odds)]),
    rules: [
      t("Choose a chip, then tap a number, a line or a corner. Streets and six lines are on the edge beside the dozens."),
      sentences(
        t("On the racetrack, a number takes one chip for itself and one for each neighbour."),
        single && t("Voisins takes 9 chips, tiers 6, orphelins 5 and jeu zero 4."),
      ),
      t("Betting closes when time is up, the croupier says so, or the ball is launched."),
      sentences(
        tn(
          "The ball must make {count} rotation against a turning rotor.",
          "The ball must make {count} rotations against a turning rotor.",
          rotations,
        ),
        t("After a no spin, bets stand and it is spun again. The third voids the round."),
      ),
      ON_ZERO[zeroRule],
    ],
  };
}

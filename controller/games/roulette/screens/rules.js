// Roulette's rules and pay table, as this table is set up.

import { count } from "../core/words.js";

const ON_ZERO = {
  lose: "When zero comes, every outside bet loses.",
  la_partage: "When zero comes, half of an even-money bet comes back. Dozens and columns lose.",
  en_prison:
    "When zero comes, take half of an even-money bet back, or leave it all in prison. The next number other than zero " +
    "frees it without winnings if it would have won, and takes it if not. Without a choice you take half.",
};

export function rulesAndPays({ wheel, zero_rule: zeroRule, min_rotations: rotations }) {
  const single = wheel === "single_zero";
  const pays = [
    ["One number", 35],
    ["Split: two numbers", 17],
    ["Street or trio: three", 11],
    [single ? "Corner or first four" : "Corner: four", 8],
    ...(single ? [] : [["Top line: 0, 00, 1, 2, 3", 6]]),
    ["Six line", 5],
    ["Dozen or column", 2],
    ["Red, black, odd, even, 1 to 18, 19 to 36", 1],
  ];
  return {
    pays: pays.map(([bet, odds]) => [bet, `${odds} to 1`]),
    rules: [
      "Choose a chip, then tap a number, a line or a corner. Streets and six lines are on the edge beside the dozens.",
      "On the racetrack, a number takes one chip for itself and one for each neighbour." +
        (single ? " Voisins takes 9 chips, tiers 6, orphelins 5 and jeu zero 4." : ""),
      "Betting closes when time is up, the croupier says so, or the ball is launched.",
      `The ball must make ${count(rotations, "rotation")} against a turning rotor. After a no spin, bets stand and it is spun again. The third voids the round.`,
      ON_ZERO[zeroRule],
    ],
  };
}

// The rules and pay table, as this table is set up.

import { show } from "../core/dialog.js";
import { facts, h, table } from "../core/dom.js";
import { count } from "../core/words.js";
import { limitFacts } from "../parts/limits.js";
import { redDogPays } from "../parts/red-dog.js";

const ON_ZERO = {
  lose: "When zero comes, every outside bet loses.",
  la_partage: "When zero comes, half of an even-money bet comes back. Dozens and columns lose.",
  en_prison:
    "When zero comes, take half of an even-money bet back, or leave it all in prison. The next number other than zero " +
    "frees it without winnings if it would have won, and takes it if not. Without a choice you take half.",
};

function roulette({ wheel, zero_rule: zeroRule, min_rotations: rotations }) {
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

const redDog = ({ pays }) => ({
  pays: redDogPays(pays),
  rules: [
    "Choose a chip, then tap the ante. Everyone bets on the same hand. Aces are high and suits are equal.",
    "Two cards are dealt. Consecutive cards are a push. After a pair, a third card of the same rank wins, and any other is a push.",
    "Otherwise the spread is the number of ranks between them. Raise by your ante again, or call. Without a choice you call.",
    "A third card strictly between the two wins on ante and raise together. Any other card loses.",
  ],
});

export function showRules({ link, me, money }) {
  const { view } = link;
  const { pays, rules } = (view.game === "roulette" ? roulette : redDog)(view.rules);
  const everyTable = [
    "Limits apply to your total on each position. A win also returns its stake.",
    "A fault before the result is recorded voids the round, and every stake goes back. If this screen loses its connection, your bets stand.",
  ];
  show(
    "Rules and pay table",
    facts(limitFacts(view, money)),
    table(["Bet", "Pays"], pays, { class: "figures" }),
    h(
      "ul",
      {},
      [...rules, ...everyTable].map((rule) => h("li", {}, rule)),
    ),
    h("p", { class: "quiet" }, `tableside ${me.version} · ${view.id}`),
  );
}

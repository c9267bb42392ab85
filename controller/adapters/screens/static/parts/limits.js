// The table's limits and house rules, as its placard gives them.

import { capital, count } from "../core/words.js";

const ZERO_RULES = { lose: "Bets lose", la_partage: "La partage", en_prison: "En prison" };

/** [name, value] pairs. */
export function limitFacts({ game, limits, rules }, money) {
  const outside = money.range(limits.outside_min, limits.outside_max);
  const perRound = limits.round_max ? [["Most in a round", money.brief(limits.round_max)]] : [];
  if (game !== "roulette")
    return [["Ante", outside], ...perRound, ["Shoe", capital(count(rules.decks, "deck"))]];
  return [
    ["Inside", money.range(limits.inside_min, limits.inside_max)],
    ["Outside", outside],
    ...perRound,
    ["Even money on zero", ZERO_RULES[rules.zero_rule]],
  ];
}

// What a baccarat croupier does next.

import * as atTheShoe from "../cards/croupier.js";
import { count, inRound, say } from "../core/words.js";
import { hands } from "./hands.js";
import { isThirdCardDue, remarks, verdict, whyItDraws } from "./words.js";

export { holdUp, offerCalls, progress, whatPassed } from "../cards/croupier.js";

export const stage = ({ link }) => hands(link);

export function instruction(view, announced) {
  const { phase, result, rules, next_card: side } = view;
  if (view.announced?.error) return say("alarm", "The shoe has stopped", view.announced.error);
  if (atTheShoe.isBurning(view)) return burn(view);
  if (phase === "result" && result) {
    if (view.extra_cards)
      return say("alarm", "A card too many", `Put it with the burnt cards. It is still: ${verdict(result)}.`);
    const shuffle = rules.shuffle === "every_hand" ? " Gather the cards and shuffle." : "";
    return say("result", `Stand: ${verdict(result)}`, `No more cards. ${remarks(result, rules)}${shuffle}`);
  }
  if (phase === "no_more_bets") return say("stop", `Card to the ${side}`, `${announced.line}.`);
  if (phase !== "dealing") return null;
  if (!side) return say("stop", "Follow the shoe", "It shows who draws. Then end the hand on the shoe.");
  return say("stop", `Card to the ${side}`, isThirdCardDue(view) ? whyItDraws(view) : "");
}

function burn({ phase, exposed, burns_due: due, cards_drawn: drawn }) {
  const bets = phase === "betting" ? " Bets are open." : "";
  if (exposed) return say("stop", "Burn the exposed card", `Scan it. It is not dealt.${bets}`);
  if (!drawn) return say("stop", "Turn over the first card", `It says how many more to burn.${bets}`);
  return say("stop", `Burn ${count(due, "card")}`, `Keep ${due > 1 ? "them" : "it"} face down.${bets}`);
}

export const warnings = (view) => [
  ...atTheShoe.warnings({ ...view, shuffle_due: false }),
  view.phase === "confirming" && view.announced?.error, // the headline is taken
  view.shuffle_due && inRound(view) && "Last hand of the shoe. Shuffle after it.",
  view.shuffle_due && view.phase === "result" && !view.waiting_for && "That was the last hand. Shuffle next.",
  view.announced?.no_bets === "next_hand" && "A card is already out, so the next hand takes no bets.",
  view.announced?.no_bets === "this_hand" && "This hand takes no bets, since its first card was already out.",
];

/** The headline already tells of a card too many, and an Angel Eye shoe has notices of its own. */
export const remarkOn = (event, view) =>
  !view.announced && (view.phase !== "result" || view.waiting_for) && atTheShoe.remarkOn(event, view);

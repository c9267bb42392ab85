// How the screens speak of baccarat.

import { shoeAnnouncement } from "../cards/croupier.js";
import { sentences, t } from "../core/language.js";
import { capital, inRound, say } from "../core/words.js";
import { betName, sideBetsWon } from "./bets.js";
import { SIDES, isNatural, total } from "./drawing.js";

const SUIT_SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** The higher total first. */
const totals = (result) => SIDES.map((side) => total(result[side])).sort((one, other) => other - one);

export const resultCaption = (result) => totals(result).join("–");

/** "banker wins 8 over 1", since "8 to 1" would sound like odds. */
export function verdict(result) {
  const [higher, lower] = totals(result);
  return {
    player: t("player wins {higher} over {lower}", { higher, lower }),
    banker: t("banker wins {higher} over {lower}", { higher, lower }),
    tie: t("tie at {total}", { total: higher }),
  }[result.winner];
}

/** For staff. */
export function resultName(result) {
  const brief = ([rank, suit]) => rank.replace("T", "10") + SUIT_SIGNS[suit];
  const sides = SIDES.map((side) => `${side} ${result[side].map(brief).join(" ")}`).join(", ");
  const win = `a ${result.winner} win, ${totals(result).join(" over ")}`;
  return `${result.winner === "tie" ? `a ${verdict(result)}` : win} (${sides})`;
}

/** What else a result means for the bets on the table. */
export function remarks(result, rules) {
  const sideBets = sideBetsWon(result, rules);
  const paysHalf =
    rules.commission === "six_pays_half" && result.winner === "banker" && total(result.banker) === 6;
  return sentences(
    SIDES.some((side) => isNatural(result[side])) && t("A natural."),
    result.winner === "tie" && t("Player and banker bets push."),
    paysHalf && t("A win with 6 pays half."),
    sideBets.includes("dragon-7") && t("Banker bets push."),
    ...sideBets.map((on) => t("{bet} wins.", { bet: betName(on) })),
  );
}

/** Why the side whose turn it is gets a third card. */
export function whyItDraws({ hands, next_card: side }) {
  const { player, player_total: playerTotal, banker_total: bankerTotal } = hands;
  if (side === "player") return t("Player draws on {total}.", { total: playerTotal });
  return player.length === 2
    ? t("Player stands on {playerTotal}. Banker draws on {bankerTotal}.", { playerTotal, bankerTotal })
    : t("Banker draws on {bankerTotal} against a third card of {card}.", {
        bankerTotal,
        card: total([player[2]]),
      });
}

export const isThirdCardDue = (view) => view.next_card !== null && view.cards.length >= 4;

export function announcement(view) {
  const { phase, result } = view;
  if (view.announced?.error && inRound(view) && !view.disputed)
    return say("alarm", t("The shoe has stopped"), t("The staff are seeing to it. Bets stand."));
  const held = shoeAnnouncement(view);
  if (held) return held;
  if (phase === "betting" && view.shuffle_due && !view.closing)
    return say("go", t("Place your bets"), t("This is the last hand of the shoe."));
  if (view.announced?.no_bets === "this_hand")
    return say("stop", t("No bets on this hand"), t("Its first card was already out of the shoe."));
  if (isThirdCardDue(view)) return say("stop", t("No more bets"), whyItDraws(view));
  if (phase !== "result" || !result) return null;
  return say("result", capital(verdict(result)), remarks(result, view.rules));
}

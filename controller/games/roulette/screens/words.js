// How the screens speak of roulette.

import { sentences, t, tn } from "../core/language.js";
import { count, say } from "../core/words.js";
import { colourOf, isInside, isZero } from "./pockets.js";

const BET_NAMES = {
  red: t("Red"),
  black: t("Black"),
  odd: t("Odd"),
  even: t("Even"),
  low: t("1 to 18"),
  high: t("19 to 36"),
  "dozen-1": t("1st 12"),
  "dozen-2": t("2nd 12"),
  "dozen-3": t("3rd 12"),
  zero: t("Zero"),
  voisins: t("Voisins"),
  tiers: t("Tiers"),
  orphelins: t("Orphelins"),
  "jeu-zero": t("Jeu zero"),
};
// As players are told it.
const WHY_NO_SPIN = {
  same_direction: t("Ball and rotor ran the same way."),
  rotor_stopped: t("The rotor was not turning."),
  ball_lost: t("The ball was lost."),
  unreadable: t("The wheel could not be read."),
  too_few_rotations: t("The ball made too few rotations."),
  croupier: t("The croupier's call."),
  supervisor: t("The supervisor's call."),
};
const NO_SPINS = {
  same_direction: "ball and rotor ran the same way",
  rotor_stopped: "the rotor was not turning",
  ball_lost: "the ball was lost",
  unreadable: "the wheel could not be read",
  croupier: "called by the staff", // older records do not say by which of them
};
const DISPUTES = {
  different_number: "The dolly is not on the number that the wheel read.",
  witness_differs: "The witness did not see the number that the wheel read.",
  timer: "The dolly was not placed in time.",
  witness_silent: "The witness said nothing.",
  late_witness_agrees: "The witness agrees with the wheel, but spoke too late. A supervisor confirms the number.",
  no_spin_called: "No spin was called after the ball had left the track.",
  unread: "The wheel could not read the pocket.",
};
const ZERO_RULES = { lose: t("Bets lose"), la_partage: t("La partage"), en_prison: t("En prison") };

export function pocketName(number) {
  if (isZero(number)) return number === "0" ? t("Zero") : t("Double zero");
  return colourOf(number) === "red" ? t("{number} red", { number }) : t("{number} black", { number });
}

export const resultName = ({ pocket }) => pocketName(pocket);

export function betName(on) {
  if (isInside(on)) return insideName(on);
  const [kind, number, reach] = on.split("-");
  if (kind === "column") return t("Column {number}", { number });
  if (kind !== "neighbours") return BET_NAMES[on] ?? on;
  return tn(
    "{number} and {count} neighbour each side",
    "{number} and {count} neighbours each side",
    Number(reach),
    { number },
  );
}

function insideName(numbers) {
  const pockets = numbers.split("/");
  const withZero = isZero(pockets[0]);
  switch (pockets.length) {
    case 1:
      return t("Number {number}", { number: numbers });
    case 2:
      return t("Split {numbers}", { numbers });
    case 3:
      return withZero ? t("Trio {numbers}", { numbers }) : t("Street {numbers}", { numbers });
    case 4:
      return withZero ? t("First four {numbers}", { numbers }) : t("Corner {numbers}", { numbers });
    case 5:
      return t("Top line {numbers}", { numbers });
    default:
      return t("Six line {numbers}", { numbers });
  }
}

/** For staff. */
export function noSpinCause({ reason, rotations, role }) {
  if (role) return `the ${role}'s call`;
  if (reason === "too_few_rotations" && rotations != null) return count(rotations, "rotation");
  return NO_SPINS[reason] ?? reason.replaceAll("_", " ");
}

/** Why a spin waits for a supervisor. A witness who was silent may have spoken since. */
export function disputeCause({ dispute_cause: cause, witnessed, reading }) {
  if (cause !== "witness_silent" || !witnessed) return cause;
  return witnessed === reading ? "late_witness_agrees" : "witness_differs";
}

export const disputeReason = (view) => DISPUTES[disputeCause(view)];

function pocketTraits(pocket) {
  if (isZero(pocket)) return "";
  const number = Number(pocket);
  const thirds = [`dozen-${Math.ceil(number / 12)}`, `column-${number % 3 || 3}`];
  return [number % 2 ? "odd" : "even", number > 18 ? "high" : "low", ...thirds].map(betName).join(" · ");
}

export function announcement(view) {
  const { phase, result } = view;
  if (view.no_spin) {
    const why = WHY_NO_SPIN[view.no_spin.role ?? view.no_spin.reason];
    return say("alarm", t("No spin"), sentences(why, t("Bets stand, and the ball is spun again.")));
  }
  if (view.disputed)
    return say("stop", t("Waiting for a supervisor"), t("The spin is being checked. Bets stand."));
  if (phase === "confirming")
    return view.rules.dolly === "croupier"
      ? say("stop", t("Waiting for the croupier"), t("The number counts once the dolly is on it."))
      : say("stop", t("Checking the number"), t("A second reader confirms it."));
  if (phase === "deciding") {
    const line = t("{zero}: half or prison", { zero: pocketName(result.pocket) });
    return say("go", line, t("For even-money bets. Without a choice, half comes back."));
  }
  return phase === "result" && result
    ? say("result", pocketName(result.pocket), pocketTraits(result.pocket))
    : null;
}

export const placard = ({ limits, rules }, money, perRound) => [
  [t("Inside"), money.range(limits.inside_min, limits.inside_max)],
  [t("Outside"), money.range(limits.outside_min, limits.outside_max)],
  ...perRound,
  [t("Even money on zero"), ZERO_RULES[rules.zero_rule]],
];

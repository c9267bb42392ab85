// How the screens speak of roulette.

import { capital, count, say } from "../core/words.js";
import { colourOf, isInside, isZero } from "./pockets.js";

const BET_NAMES = {
  low: "1 to 18",
  high: "19 to 36",
  "dozen-1": "1st 12",
  "dozen-2": "2nd 12",
  "dozen-3": "3rd 12",
};
const SHAPES = { 2: "Split", 3: "Street", 4: "Corner", 5: "Top line", 6: "Six line" };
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
const ZERO_RULES = { lose: "Bets lose", la_partage: "La partage", en_prison: "En prison" };

export const pocketName = (pocket) =>
  isZero(pocket) ? (pocket === "0" ? "Zero" : "Double zero") : `${pocket} ${colourOf(pocket)}`;

export const resultName = ({ pocket }) => pocketName(pocket);

export function betName(on) {
  const [kind, pocket, reach] = on.split("-");
  if (kind === "neighbours") return `${pocket} and ${count(Number(reach), "neighbour")} each side`;
  if (!isInside(on)) return BET_NAMES[on] ?? capital(on.replace("-", " "));
  const pockets = on.split("/");
  const withZero = isZero(pockets[0]) && { 3: "Trio", 4: "First four" }[pockets.length];
  return `${withZero || SHAPES[pockets.length] || "Number"} ${on}`;
}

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
  const dozen = betName(`dozen-${Math.ceil(number / 12)}`);
  return [
    number % 2 ? "Odd" : "Even",
    betName(number > 18 ? "high" : "low"),
    dozen,
    `Column ${number % 3 || 3}`,
  ].join(" · ");
}

export function announcement(view) {
  const { phase, result } = view;
  if (view.no_spin)
    return say(
      "alarm",
      "No spin",
      `${capital(noSpinCause(view.no_spin))}. Bets stand, and the ball is spun again.`,
    );
  if (view.disputed) return say("stop", "Waiting for a supervisor", "The spin is being checked. Bets stand.");
  if (phase === "confirming")
    return view.rules.dolly === "croupier"
      ? say("stop", "Waiting for the croupier", "The number counts once the dolly is on it.")
      : say("stop", "Checking the number", "A second reader confirms it.");
  if (phase === "deciding") {
    const line = `${pocketName(result.pocket)}: half or prison`;
    return say("go", line, "For even-money bets. Without a choice, half comes back.");
  }
  return phase === "result" && result
    ? say("result", pocketName(result.pocket), pocketTraits(result.pocket))
    : null;
}

export const placard = ({ limits, rules }, money, perRound) => [
  ["Inside", money.range(limits.inside_min, limits.inside_max)],
  ["Outside", money.range(limits.outside_min, limits.outside_max)],
  ...perRound,
  ["Even money on zero", ZERO_RULES[rules.zero_rule]],
];

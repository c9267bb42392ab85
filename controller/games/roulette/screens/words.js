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
  croupier: "the croupier's call",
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

export const noSpinCause = ({ reason, rotations }) =>
  reason === "too_few_rotations" && rotations != null
    ? count(rotations, "rotation")
    : (NO_SPINS[reason] ?? reason.replaceAll("_", " "));

/** Why a spin waits for a supervisor. */
export function doubtAbout({ reading, witnessed, rules }) {
  const wheel = reading ? `The wheel read ${pocketName(reading)}` : "The wheel could not read the pocket";
  if (witnessed) return `${wheel}, and the witness saw ${pocketName(witnessed)}.`;
  if (rules.dolly === "witness") return `${wheel}, and the witness said nothing.`;
  return reading ? `${wheel}, and that was not confirmed.` : `${wheel}.`;
}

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
  if (phase === "confirming") {
    const confirmer = view.reading
      ? "The croupier confirms it with the dolly."
      : "A second reader confirms it.";
    return say("stop", "Checking the number", view.disputed ? "A supervisor has been called." : confirmer);
  }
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

// How the screens say things.

import { SUITS, colourOf, isInside, isZero, oddsOnSpread, spreadOf, verdictOf } from "./games.js";

const SMALL_NUMBERS = "no one two three four five six seven eight nine ten".split(" ");
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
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
const VOIDS = {
  three_no_spins: "Three no spins",
  device_lost: "The device was lost",
  silent: "The wheel fell silent",
};

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "round_opened" as "Round opened". */
export const plain = (code) => capital(code.replaceAll("_", " "));

export const count = (number, noun) => `${SMALL_NUMBERS[number] ?? number} ${noun}${number === 1 ? "" : "s"}`;

export const timeOf = (stamp) => new Date(stamp).toLocaleTimeString("en-GB");

export const dateAndTimeOf = (stamp) =>
  new Date(stamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export const gameName = (view) => (view.game === "roulette" ? "Roulette" : "Red Dog");

export const pocketName = (pocket) =>
  isZero(pocket) ? (pocket === "0" ? "Zero" : "Double zero") : `${pocket} ${colourOf(pocket)}`;

export const cardName = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;

export const resultName = (result) =>
  result.pocket ? pocketName(result.pocket) : result.cards.map(cardName).join(", ");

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

/** The reason is a code, or a supervisor's own words. */
export const voidCause = (reason) => (Object.hasOwn(VOIDS, reason) ? VOIDS[reason] : plain(reason));

/** A fault's message without the technician's part, which follows a colon. */
export const gist = (message) => message.replace(/: .*/s, ".");

export function handVerdict(cards, pays) {
  const spread = spreadOf(cards);
  return {
    trips: `Three of a kind pays ${pays.three_of_a_kind} to 1`,
    push: spread === 0 ? "Consecutive: a push" : "A pair: a push",
    win: `Players win ${oddsOnSpread(spread, pays)} to 1`,
    lose: "The house wins",
  }[verdictOf(cards)];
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

/** A headline. Its tone is "go", "stop", "alarm", "result" or "calm". */
export const say = (tone, line, detail = "") => ({ tone, line, detail });

/** What is happening, as players and onlookers are told it. */
export function announcement(view) {
  const { phase, result, cards } = view;
  if (phase === "closed") return say("calm", "Table closed");
  if (phase === "fault")
    return say("alarm", "Play is paused", "A fault has stopped the table. Stakes without a result go back.");
  if (view.waiting_for?.code === "shuffle") return say("calm", "Shuffling", "The next hand follows shortly.");
  if (view.hold) return say("stop", "Checking a card", "The hand goes on in a moment.");
  if (view.bets_paused)
    return say("stop", "Bets are paused", `Waiting for the ${view.device.name}. Bets already placed stand.`);
  if (view.no_spin)
    return say(
      "alarm",
      "No spin",
      `${capital(noSpinCause(view.no_spin))}. Bets stand, and the ball is spun again.`,
    );
  switch (phase) {
    case "betting":
      return say("go", "Place your bets", view.closing ? "The table closes after this round." : "");
    case "no_more_bets":
    case "spinning":
    case "dealing":
      return say("stop", "No more bets");
    case "confirming":
      return say(
        "stop",
        "Checking the number",
        view.disputed
          ? "A supervisor has been called."
          : view.reading
            ? "The croupier confirms it with the dolly."
            : "A second reader confirms it.",
      );
    case "deciding":
      return result
        ? say(
            "go",
            `${pocketName(result.pocket)}: half or prison`,
            "For even-money bets. Without a choice, half comes back.",
          )
        : say(
            "go",
            `Spread ${view.spread}: raise or call`,
            `A card in between pays ${oddsOnSpread(view.spread, view.rules.pays)} to 1.`,
          );
    case "drawing":
      return say(
        "stop",
        "The third card",
        view.spread ? `Spread ${view.spread}` : "A pair: three of a kind wins, and anything else is a push.",
      );
  }
  if (view.void_reason) return say("alarm", "Round void", "Every stake has gone back.");
  if (phase === "waiting" || !result)
    return say(
      "calm",
      "The next round opens soon",
      view.waiting_for ? `Waiting for the ${view.device.name}.` : "",
    );
  return result.pocket
    ? say("result", pocketName(result.pocket), pocketTraits(result.pocket))
    : say("result", handVerdict(cards, view.rules.pays), capital(resultName(result)));
}

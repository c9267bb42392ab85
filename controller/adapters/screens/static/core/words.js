// How the screens say things, whatever the game.

const SMALL_NUMBERS = "no one two three four five six seven eight nine ten".split(" ");
const VOIDS = {
  three_no_spins: "Three no spins",
  device_lost: "The device was lost",
  silent: "The wheel fell silent",
  staff_decision: "A supervisor's decision",
  restart: "The controller restarted",
  shutdown: "The controller was stopped",
};

export const ORDINALS = ["first", "second", "third"];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "round_opened" as "Round opened". */
export const plain = (code) => capital(code.replaceAll("_", " "));

export const count = (number, noun) => `${SMALL_NUMBERS[number] ?? number} ${noun}${number === 1 ? "" : "s"}`;

export const dateAndTimeOf = (stamp) =>
  new Date(stamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export const voidCause = (code) => VOIDS[code] ?? plain(code);

/** Why the round in view is void, for staff. A supervisor's own words stay as they were typed. */
export const voidReason = ({ void_cause: cause, void_reason: reason }) =>
  cause === "staff_decision" ? reason : voidCause(cause);

/** A fault's message without the technician's part, which follows a colon. */
export const gist = (message) => message.replace(/: .*/s, ".");

/** A headline. Its tone is "go", "stop", "alarm", "check", "result" or "calm". */
export const say = (tone, line, detail = "") => ({ tone, line, detail });

/** This machine will never play again: another has the table. */
export const isShutOut = (view) => ["taken_over", "replica_conflict"].includes(view.fault?.code);

export const inRound = (view) => !["closed", "waiting", "result", "fault"].includes(view.phase);

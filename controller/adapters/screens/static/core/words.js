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

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "round_opened" as "Round opened". */
export const plain = (code) => capital(code.replaceAll("_", " "));

export const count = (number, noun) => `${SMALL_NUMBERS[number] ?? number} ${noun}${number === 1 ? "" : "s"}`;

export const timeOf = (stamp) => new Date(stamp).toLocaleTimeString("en-GB");

export const dayAndTimeOf = (stamp) =>
  `${new Date(stamp).toLocaleDateString("en-GB", { day: "numeric", month: "short" })}, ${timeOf(stamp)}`;

export const dateAndTimeOf = (stamp) =>
  new Date(stamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** The reason is a code or, on the staff's screens, a supervisor's own words. */
export const voidCause = (reason) => (Object.hasOwn(VOIDS, reason) ? VOIDS[reason] : plain(reason));

/** A fault's message without the technician's part, which follows a colon. */
export const gist = (message) => message.replace(/: .*/s, ".");

/** A headline. Its tone is "go", "stop", "alarm", "check", "result" or "calm". */
export const say = (tone, line, detail = "") => ({ tone, line, detail });

/** This machine will never play again: another has the table. */
export const isShutOut = (view) => ["taken_over", "replica_conflict"].includes(view.fault?.code);

export const inRound = (view) => !["closed", "waiting", "result", "fault"].includes(view.phase);

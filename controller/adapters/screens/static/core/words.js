// How the screens say things, whatever the game.

import { locale, t } from "./language.js";

const SMALL_NUMBERS = "no one two three four five six seven eight nine ten".split(" ");
const VOIDS = {
  three_no_spins: t("Three no spins"),
  device_lost: t("The device was lost"),
  silent: t("The wheel fell silent"),
  staff_decision: t("A supervisor's decision"),
  table_closed: t("Table closed"),
  restart: t("The controller restarted"),
  shutdown: t("The controller was stopped"),
};

export const ORDINALS = ["first", "second", "third"];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "round_opened" as "Round opened". */
export const plain = (code) => capital(code.replaceAll("_", " "));

/** In English, for staff. */
export const count = (number, noun) => `${SMALL_NUMBERS[number] ?? number} ${noun}${number === 1 ? "" : "s"}`;

export const dateAndTimeOf = (stamp) =>
  new Date(stamp).toLocaleString(locale === "en" ? "en-GB" : locale, {
    dateStyle: "medium",
    timeStyle: "medium",
  });

export const oddsToOne = (odds) => t("{odds} to 1", { odds });

/** `otherwise` stands for any fault that has no words of its own. */
export const voidCause = (code, otherwise = plain(code)) => VOIDS[code] ?? otherwise;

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

// What a supervisor sees and does at a wheel.

import { h } from "../core/dom.js";
import { count, say } from "../core/words.js";
import { pocketPicker } from "./badges.js";
import { wheelHealth } from "./wheel-health.js";
import { disputeCause, disputeReason, noSpinCause, pocketName } from "./words.js";

export { whatPassed } from "./croupier.js";

const TITLES = {
  different_number: "Number disputed",
  witness_differs: "Number disputed",
  timer: "Number not confirmed",
  witness_silent: "Number not confirmed",
  late_witness_agrees: "Late witness agrees",
  no_spin_called: "No spin called",
  unread: "Number not read",
};

export const situation = (view) =>
  view.disputed ? say("alarm", TITLES[disputeCause(view)], disputeReason(view)) : null;

export const advice = (view) => [
  view.disputed && h("p", {}, "Look at the ball, then enter the number, call no spin or void the round."),
];

/** What each source said of the ball in play, from the events of its round. */
export function statements(events) {
  const launch = events.findLastIndex(({ type }) => type === "ball_launched");
  return events.slice(launch).map((event) => ({ ...event, by: event.by ?? "Wheel", said: said(event) }));
}

function said({ type, pocket, early, likely, cause }) {
  switch (type) {
    case "ball_dropped":
      return "The ball left the track";
    case "ball_rested":
      return "The ball is at rest";
    case "pocket_read":
      return `${early ? "Likely" : "Read"} ${pocketName(pocket)}`;
    case "pocket_unread":
      return likely ? `Not sure, but likely ${pocketName(likely)}` : "Could not read the pocket";
    case "dolly_placed":
      return `Dolly on ${pocketName(pocket)}`;
    case "witnessed":
      return `Saw ${pocketName(pocket)}`;
  }
  return cause === "no_spin_called" && "Called no spin";
}

export function actions({ disputed, spin, rules }, inRound) {
  if (!disputed) return [];
  return [
    {
      label: "Enter the number",
      about: spin,
      note: "Give the pocket in which the ball first came to rest. The round is paid on it.",
      usual: ["Seen in the pocket", "Checked on video"],
      picker: () => pocketPicker(rules.wheel),
      primary: true,
      send: (reason, pocket) => inRound("dolly", { reason, pocket, spin, disputed }),
    },
    {
      label: "No spin",
      about: spin,
      note: "Only if the spin was not valid. Bets stand, and the ball is spun again.",
      usual: ["Ball left the wheel", "Ball stayed on the rim", "Foreign object"],
      send: (reason) => inRound("no-spin", { reason, spin, disputed }),
    },
  ];
}

/** Each has a `name`, and a `build(session, raise)` that returns its element and may raise an alert. */
export const pages = [{ name: "Wheel health", build: wheelHealth }];

export const resultPicker = (rules, propose) => pocketPicker(rules.wheel, (pocket) => propose({ pocket }));

export function particulars(event) {
  if (event.type === "no_spin" || event.type === "pocket_unread") return [noSpinCause(event), event.note];
  return [
    event.pocket && pocketName(event.pocket),
    event.rotations != null && count(event.rotations, "rotation"),
  ];
}

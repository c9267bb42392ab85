// What a supervisor sees and does at a wheel.

import { count, say } from "../core/words.js";
import { pocketPicker } from "./badges.js";
import { wheelHealth } from "./wheel-health.js";
import { doubtAbout, noSpinCause, pocketName } from "./words.js";

export { whatPassed } from "./croupier.js";

export function situation(view) {
  if (!view.disputed) return null;
  const advice = `${doubtAbout(view)} Look at the ball, then enter the number or void the round.`;
  return say("alarm", view.unread ? "Number not read" : "Number disputed", advice);
}

export const advice = () => [];

export const actions = (view, inRound) => [
  view.disputed && {
    label: "Enter the number",
    about: view.spin,
    note: "It becomes the result, and the round is paid.",
    usual: ["Seen in the pocket", "Checked on video"],
    picker: () => pocketPicker(view.rules.wheel),
    primary: true,
    send: (reason, pocket) => inRound("dolly", { reason, pocket, spin: view.spin, disputed: true }),
  },
  view.unread && {
    label: "No spin",
    about: view.spin,
    note: "Only if the ball did not come to rest in a pocket. Bets stand, and it is spun again.",
    usual: ["Ball left the wheel", "Ball stayed on the rim"],
    send: (reason) => inRound("no-spin", { reason, spin: view.spin }),
  },
];

/** Each has a `name`, an `element`, and an `alarm` to show beside the table's state. */
export const pages = (session) => [{ name: "Wheel health", ...wheelHealth(session) }];

export const resultPicker = (rules, propose) => pocketPicker(rules.wheel, (pocket) => propose({ pocket }));

export function particulars(event) {
  if (event.type === "no_spin" || event.type === "pocket_unread") return [noSpinCause(event), event.note];
  return [
    event.pocket && pocketName(event.pocket),
    event.rotations != null && count(event.rotations, "rotation"),
  ];
}

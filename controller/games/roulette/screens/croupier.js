// What the croupier does at a wheel.

import { h, redraw } from "../core/dom.js";
import { say } from "../core/words.js";
import { pocketBadge } from "./badges.js";
import { dollyLayout } from "./dolly.js";
import { disputeReason, noSpinCause, pocketName } from "./words.js";

export function instruction(view) {
  const { phase, rules } = view;
  if (view.no_spin) {
    const next = view.no_spins === 2 ? "One more no spin voids the round." : "Bets stand.";
    return say("alarm", `NO SPIN: ${noSpinCause(view.no_spin)}. Spin again`, next);
  }
  if (view.disputed) return say("alarm", "Leave the ball: call the supervisor", disputeReason(view));
  if (view.awaits_dolly) return say("check", "Place the dolly");
  if (view.dolly_placed) return say("stop", "Leave the ball", "The wheel is still reading the pocket.");
  if (phase === "confirming") return say("stop", "Leave the ball", "The witness is confirming the number.");
  if (phase === "no_more_bets") return say("stop", "No more bets", "Spin the ball.");
  if (phase !== "result") return null;
  const next = rules.dolly === "croupier" ? "confirmed" : "place the dolly";
  return say("result", `${pocketName(view.result.pocket)}: ${next}`, "All bets are settled.");
}

export const warnings = () => [];

const NO_SPIN_REASONS = ["Foreign object", "Ball left the wheel", "Interference"];

export function offerCalls(view, { offer, withReason }) {
  const { phase, spin, dropped, unexplained_spin: unexplained } = view;
  // The ball will not wait for a reason, so that is asked for afterwards.
  offer(
    ["no_more_bets", "spinning", "confirming"].includes(phase) && !view.no_spin && !view.disputed,
    dropped ? "No spin: call the supervisor" : "No spin",
    (send) => send("no-spin"),
    { about: { spin, disputed: false }, hold: true },
  );
  offer(
    unexplained && !view.fault && !["spinning", "confirming"].includes(phase),
    "Say why it was no spin",
    withReason(
      "Record the reason",
      "It goes into the journal with your call.",
      "no-spin-reason",
      NO_SPIN_REASONS,
    ),
    { about: { spin: unexplained } },
  );
}

/** Why a call at the wheel no longer applies. */
export function whatPassed(before, now) {
  if (now.no_spins > before.no_spins) return "That ball was a no spin.";
  if (now.disputed && !before.disputed) return "The spin now needs a supervisor.";
  return now.phase === "spinning" && "The ball has been spun.";
}

export const stage = (session) => h("div", { class: "spin" }, dollyLayout(session), gauges(session.link));

/** The result, the rotations once bets are closed, and the time left for the dolly. */
function gauges(link) {
  const element = h("div", { class: "gauges" });
  link.watch((view) => {
    const pocket = ["deciding", "result"].includes(view.phase) ? view.result?.pocket : null;
    const rotations = view.rotations ?? view.no_spin?.rotations;
    const needed = view.rules.min_rotations;
    // A ball can fly far enough and still be a no spin.
    const verdict = rotations < needed ? `${needed} are needed` : !view.no_spin && "✓ enough";
    const left = view.dolly_seconds_left;
    redraw(element, [pocket, rotations, verdict, left], () => [
      pocket && pocketBadge(pocket),
      rotations != null &&
        gauge(rotations, rotations === 1 ? "rotation" : "rotations", verdict, { class: "rotations" }),
      left != null && gauge(left, left === 1 ? "second" : "seconds", "for the dolly", { role: "timer" }),
    ]);
  });
  return element;
}

const gauge = (figure, unit, note, attributes) =>
  h("p", attributes, h("strong", {}, figure), unit, h("small", {}, note));

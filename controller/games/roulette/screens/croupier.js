// What the croupier does at a wheel.

import { ask } from "../core/dialog.js";
import { h, redraw } from "../core/dom.js";
import { say } from "../core/words.js";
import { pocketBadge, pocketPicker } from "./badges.js";
import { doubtAbout, noSpinCause, pocketName } from "./words.js";

export function instruction(view) {
  if (view.no_spin) {
    const next = view.no_spins === 2 ? "One more no spin voids the round." : "Bets stand.";
    return say("alarm", `NO SPIN: ${noSpinCause(view.no_spin)}. Spin again`, next);
  }
  if (view.disputed) return say("alarm", "Leave the ball: call the supervisor", doubtAbout(view));
  switch (view.phase) {
    case "no_more_bets":
      return say("stop", "No more bets", "Spin the ball.");
    case "confirming":
      if (!view.reading) return say("stop", "Leave the ball", "The witness is confirming the number.");
      return say("result", `${pocketName(view.reading)}: place the dolly`, "Look at the ball, then confirm.");
    case "result":
      return say(
        "result",
        `${pocketName(view.result.pocket)}: ${view.rules.dolly === "croupier" ? "confirmed" : "place the dolly"}`,
        "All bets are settled.",
      );
  }
  return null;
}

export const warnings = () => [];

const NO_SPIN_REASONS = ["Foreign object", "Ball left the wheel", "Interference"];

export function offerCalls(view, { offer, withReason }) {
  const { phase, rules, spin, reading, unexplained_spin: unexplained } = view;
  // The ball will not wait for a reason, so that is asked for afterwards.
  offer(
    (phase === "no_more_bets" || phase === "spinning") && !view.no_spin,
    "No spin",
    (send) => send("no-spin"),
    {
      about: { spin },
      hold: true,
    },
  );
  const confirming = phase === "confirming" && !view.disputed && rules.dolly === "croupier";
  const about = { spin, disputed: false };
  offer(confirming, `Dolly is on ${reading}`, (send) => send("dolly", { pocket: reading }), {
    about,
    primary: true,
  });
  offer(confirming, "It is another number", (send, moment) => askWhere(rules.wheel, send, moment), { about });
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

function askWhere(wheel, send, moment) {
  const picker = pocketPicker(wheel);
  ask({
    title: "Where is the ball?",
    content: [h("p", {}, "If it is not where the wheel read it, a supervisor decides."), picker.element],
    confirm: "Report it",
    act: () => send("dolly", { pocket: picker.value() }),
    moment,
  });
}

/** Why a call at the wheel no longer applies. */
export function whatPassed(before, now) {
  if (now.no_spins > before.no_spins) return "That ball was a no spin.";
  if (now.disputed && !before.disputed) return "The number now needs a supervisor.";
  return now.phase === "spinning" && "The ball has been spun.";
}

/** The number once it is read, the rotations once bets are closed, and the time left for the dolly. */
export function stage(link) {
  const element = h("div", { class: "spin" });
  link.watch((view) => {
    const pocket = view.reading ?? (["deciding", "result"].includes(view.phase) ? view.result?.pocket : null);
    const rotations = view.rotations ?? view.no_spin?.rotations;
    const needed = view.rules.min_rotations;
    // A ball can fly far enough and still be a no spin.
    const verdict = rotations < needed ? `${needed} are needed` : !view.no_spin && "✓ enough";
    const left = view.dolly_seconds_left;
    redraw(element, [pocket, rotations, verdict, left], () => [
      pocket && pocketBadge(pocket),
      rotations != null &&
        gauge(rotations, rotations === 1 ? "rotation" : "rotations", verdict, { class: "rotations" }),
      left != null && gauge(left, left === 1 ? "second" : "seconds", "to confirm", { role: "timer" }),
    ]);
  });
  return element;
}

const gauge = (figure, unit, note, attributes) =>
  h("p", attributes, h("strong", {}, figure), unit, h("small", {}, note));

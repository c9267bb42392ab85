// What the croupier should do now.

import { announcement, count, doubtAbout, gist, noSpinCause, pocketName, say, voidCause } from "../core/words.js";

const BETWEEN_ROUNDS = ["closed", "waiting", "result", "fault"];
const ORDINALS = ["first", "second", "third"];

export const inRound = (view) => !BETWEEN_ROUNDS.includes(view.phase);

export function instruction(view) {
  const { phase, fault, waiting_for: waitingFor } = view;
  if (fault) return say("alarm", "Stop: call the supervisor", gist(fault.message));
  if (phase === "closed")
    return say("calm", "Table closed", gist(waitingFor?.message ?? "A supervisor opens it."));
  if (waitingFor?.code === "shuffle")
    return say("stop", "Shuffle the shoe", "Confirm it when the cards are back in.");
  if (waitingFor) return say("stop", "Wait", gist(waitingFor.message));
  if (view.void_reason)
    return say("alarm", "Round void", `${voidCause(view.void_reason)}. Every stake has gone back.`);
  return (view.game === "roulette" ? atTheWheel(view) : atTheShoe(view)) ?? announcement(view);
}

function atTheWheel(view) {
  if (view.no_spin) {
    const next = view.no_spins === 2 ? "One more no spin voids the round." : "Bets stand.";
    return say("alarm", `NO SPIN: ${noSpinCause(view.no_spin)}. Spin again`, next);
  }
  if (view.disputed)
    return say(
      "alarm",
      "Leave the ball: call the supervisor",
      doubtAbout(view),
    );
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

function atTheShoe(view) {
  const { phase, cards, rules } = view;
  if (view.hold === "misread")
    return say("alarm", "Rescan the card", "If it will not read, a supervisor enters it.");
  if (view.hold)
    return say("alarm", "Repeat or twin?", "The same card was read twice. Was it one card, or two?");
  // Between hands, only a shoe that is dealt to a cut card counts a scan as a burn.
  const burning =
    view.burns_due > 0 && (inRound(view) || (rules.shuffle === "cut_card" && !view.shuffle_due));
  const burn = `Burn ${count(view.burns_due, "card")}`;
  const announced = announcement(view);
  switch (phase) {
    case "no_more_bets":
    case "dealing":
    case "drawing": {
      const deal = `Deal the ${ORDINALS[cards.length]} card`;
      if (burning) return say("stop", burn, `Scan it face down. Then ${deal.toLowerCase()}.`);
      return cards.length ? say("stop", deal) : say("stop", "No more bets", `${deal}.`);
    }
    case "deciding":
      return {
        ...announced,
        detail: burning ? `${burn}, and wait for the players.` : "Wait for the players before you deal.",
      };
    case "result":
      if (rules.shuffle === "every_hand") return { ...announced, detail: "Gather the cards and shuffle." };
  }
  return burning ? { ...announced, detail: `${burn} before you deal.` } : null;
}

/** Things to bear in mind that are not the next step. */
export const warnings = (view) =>
  [
    view.unshuffled && "Cards are coming out in order: the deck may not be shuffled. Call the supervisor.",
    view.shuffle_due && inRound(view) && "Shuffle after this hand.",
    view.closing && "The table closes after this round.",
  ].filter(Boolean);

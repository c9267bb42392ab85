// The calls that a croupier can make, each offered only while it applies.

import { ask, reasonField } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { pocketPicker } from "../parts/pickers.js";
import { inRound } from "./instruction.js";

/** Each call names the round that it was offered in, so a late tap cannot reach the next one. */
export function callsFor(view, api) {
  const { phase, round, rules } = view;
  const send = (route, body) => api.command(`/v1/table/${route}`, { round, ...body });
  const calls = [];
  const offer = (applies, label, act, primary = false) => applies && calls.push({ label, act, primary });

  const withReason = (title, note, route, usual) => () => {
    const reason = reasonField(usual);
    ask({
      title,
      content: [h("p", {}, note), reason.element],
      confirm: title,
      act: () => send(route, { reason: reason.value() }),
    });
  };

  offer(phase === "betting", "No more bets", () => send("no-more-bets"), true);
  if (view.game === "roulette") {
    const confirming = phase === "confirming" && !view.disputed && rules.dolly === "croupier";
    offer(
      (phase === "no_more_bets" || phase === "spinning") && !view.no_spin,
      "No spin",
      withReason("Call no spin", "This ball will not count. Bets stand.", "no-spin", [
        "Foreign object",
        "Ball left the wheel",
        "Interference",
      ]),
    );
    offer(confirming, `Dolly is on ${view.reading}`, () => send("dolly", { pocket: view.reading }), true);
    offer(confirming, "It is another number", () => {
      const picker = pocketPicker(rules.wheel);
      ask({
        title: "Where is the ball?",
        content: [h("p", {}, "If it is not where the wheel read it, a supervisor decides."), picker.element],
        confirm: "Report it",
        act: () => send("dolly", { pocket: picker.value() }),
      });
    });
    return calls;
  }
  const queried = view.hold === "repeat_or_twin";
  const toCutCard = rules.shuffle === "cut_card";
  offer(queried, "Repeat: one card", () => send("repeat-or-twin", { answer: "repeat" }), true);
  offer(queried, "Twin: two cards", () => send("repeat-or-twin", { answer: "twin" }), true);
  offer(toCutCard && view.shuffle_due && !inRound(view), "Shoe is shuffled", () => send("shuffle"), true);
  offer(
    inRound(view) && !view.hold,
    "Card not read",
    withReason("Call a card not read", "The hand holds until that card is scanned or entered.", "unread-card", [
      "No beep",
      "Not on the screen",
    ]),
  );
  offer(
    inRound(view) && !queried,
    "Exposed card",
    withReason("Call an exposed card", "The next card that you scan is burnt.", "exposed-card", [
      "Turned over in the shoe",
      "Dropped",
    ]),
  );
  offer(
    toCutCard && !view.shuffle_due && !queried && phase !== "closed" && phase !== "fault",
    "Cut card is out",
    () => send("cut-card"),
  );
  return calls;
}

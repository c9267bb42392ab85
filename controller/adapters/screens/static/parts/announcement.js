// What is happening, as players and onlookers are told it.

import { isShutOut, say, voidCause } from "../core/words.js";
import * as game from "../game/game.js";

export function announcement(view) {
  const { phase } = view;
  if (phase === "closed") return say("calm", "Table closed");
  if (view.fault?.code === "replica_away")
    return say("alarm", "Play is paused", "The table is waiting for its replica. Bets already placed stand.");
  if (isShutOut(view)) return say("alarm", "Play is paused", "The table is moving to another machine.");
  if (phase === "fault")
    return say("alarm", "Play is paused", "A fault has stopped the table. Stakes without a result go back.");
  if (view.bets_paused)
    return say("stop", "Bets are paused", `Waiting for the ${view.device.name}. Bets already placed stand.`);
  const own = game.announcement(view);
  if (own) return own;
  if (phase === "betting")
    return say("go", "Place your bets", view.closing ? "The table closes after this round." : "");
  if (phase !== "waiting" && phase !== "result") return say("stop", "No more bets");
  if (view.void_cause)
    return say("alarm", "Round void", `${voidCause(view.void_cause)}. Every stake has gone back.`);
  return say(
    "calm",
    "The next round opens soon",
    view.waiting_for ? `Waiting for the ${view.device.name}.` : "",
  );
}

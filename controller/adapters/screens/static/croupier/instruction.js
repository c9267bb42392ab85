// What the croupier should do now.

import { gist, say, voidReason } from "../core/words.js";
import { croupier } from "../game/game.js";
import { announcement } from "../parts/announcement.js";

export function instruction(view) {
  const { phase, fault, waiting_for: waitingFor } = view;
  if (fault) return say("alarm", "Stop: call the supervisor", `${gist(fault.message)} ${fault.remedy}`);
  const awaited = waitingFor && `${gist(waitingFor.message)} ${waitingFor.remedy}`;
  if (phase === "closed") return say("calm", "Table closed", awaited ?? "A supervisor opens it.");
  const heldUp = croupier.holdUp?.(view);
  if (heldUp) return heldUp;
  if (awaited) return say("stop", "Wait", awaited);
  if (view.void_reason)
    return say("alarm", "Round void", `${voidReason(view)}. Every stake has gone back.`);
  const announced = announcement(view);
  return croupier.instruction(view, announced) ?? announced;
}

/** Things to bear in mind that are not the next step. */
export const warnings = (view) =>
  [...croupier.warnings(view), view.closing && "The table closes after this round."].filter(Boolean);

// What needs a supervisor, as the pit and the floor page both say it.

import { gist, say } from "../core/words.js";

/** A fault, or whatever the game has to say to a supervisor. `pit` is the game's export of that name. */
export const trouble = (view, pit) =>
  view.fault ? say("alarm", "Fault", gist(view.fault.message)) : pit.situation(view);

/** What keeps the table waiting for a supervisor, if anything. A no spin or a void round does not. */
export function alertFor(view, pit) {
  const { fault, device, phase, round } = view;
  const { tone, line, detail } = trouble(view, pit) ?? {};
  // A croupier nearly always clears a misread by scanning again.
  const quiet = !fault && !view.disputed && view.hold === "misread";
  if (tone === "alarm") return { line, detail, about: fault?.at ?? round, quiet };
  if (view.waiting_for?.code === "not_recorded" && phase !== "closed")
    return { line: "The camera is not being recorded", detail: "No round opens until it is." };
  return !device.connected && phase !== "closed" && { line: `The ${device.name} is not connected` };
}

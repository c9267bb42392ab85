// One line for an event of the journal. What a person typed stays as they typed it.

import { gist, plain, voidCause } from "../core/words.js";
import { pit, resultName } from "../game/game.js";

const standing = (result) => (result ? resultName(result) : "void");
// The game puts their reason into words.
const CODED = ["no_spin", "pocket_unread"];

function particulars(event) {
  switch (event.type) {
    case "round_void":
      return [event.by ? event.reason : voidCause(event.reason)];
    case "round_corrected":
      return [
        `round ${event.round} from ${standing(event.previous)} to ${standing(event.result)}`,
        event.reason,
      ];
    case "clip_missing":
      return [`nothing was recorded of round ${event.of_round}`];
    case "round_settled":
      return [];
  }
  return [
    event.result && resultName(event.result),
    ...pit.particulars(event),
    event.manual && "entered by hand",
    event.cause?.replaceAll("_", " "),
    event.type === "fault" ? gist(event.message) : event.message,
    event.player,
    !CODED.includes(event.type) && event.reason,
  ];
}

export function whatHappened(event) {
  const said = particulars(event).filter(Boolean).join(", ");
  return `${plain(event.type)}${said && `: ${said}`}`;
}

/** The same, and who did it. */
export const describe = (event) =>
  whatHappened(event) + (event.by && event.by !== event.player ? ` (${event.by})` : "");

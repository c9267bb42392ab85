// One line for an event of the journal.

import {
  cardName,
  count,
  gist,
  noSpinCause,
  plain,
  pocketName,
  resultName,
  voidCause,
} from "../core/words.js";

const standing = (result) => (result ? resultName(result) : "void");

function particulars(event) {
  switch (event.type) {
    case "no_spin":
      return [noSpinCause(event), event.note];
    case "pocket_unread":
      return [noSpinCause(event)];
    case "round_void":
      return [voidCause(event.reason)];
    case "round_corrected":
      return [
        `round ${event.round} from ${standing(event.previous)} to ${standing(event.result)}`,
        event.reason,
      ];
    case "round_settled":
      return [];
  }
  const card = event.card ?? event.evidence?.card;
  return [
    event.result && resultName(event.result),
    event.pocket && pocketName(event.pocket),
    card && cardName(card),
    event.rotations != null && count(event.rotations, "rotation"),
    event.manual && "entered by hand",
    event.out_of_turn && "out of turn",
    event.cause?.replaceAll("_", " "),
    event.answer,
    event.type === "fault" ? gist(event.message) : event.message,
    event.player,
    event.reason,
  ];
}

export function describe(event) {
  const said = particulars(event).filter(Boolean).join(", ");
  const by = event.by && event.by !== event.player ? ` (${event.by})` : "";
  return `${plain(event.type)}${said && `: ${said}`}${by}`;
}

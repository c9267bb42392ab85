// The croupier's sounds: a chime for no more bets, a buzz for "look", a siren for a fault.

import { BUZZ, CHIME, SIREN, speaker } from "../core/sound.js";

const BUZZED =
  "no_spin dolly_disputed pocket_unread misread twin_queried card_discarded hand_held round_void".split(" ");

/** Returns the button that turns sound on and off. */
export function sounds(link) {
  const { toggle, sound } = speaker();
  link.on("event", ({ type }) =>
    type === "bets_closed" ? sound(CHIME) : BUZZED.includes(type) && sound(BUZZ),
  );
  // From the view, since a fault that came with a restart, or that the journal cannot take, sends no event here.
  let faulty = Boolean(link.view.fault);
  link.on("view", ({ fault }) => {
    if (fault && !faulty) sound(SIREN);
    faulty = Boolean(fault);
  });
  link.on("state", (state) => state === "lost" && sound(SIREN));
  return toggle;
}

// What the croupier does at any shoe.

import { t } from "../core/language.js";
import { capital, count, inRound, say } from "../core/words.js";

/** What players are told while the shoe holds play up. */
export function shoeAnnouncement(view) {
  if (view.waiting_for?.code === "shuffle")
    return say("calm", t("Shuffling"), t("The next hand follows shortly."));
  if (view.clear_due && view.waiting_for)
    return say("stop", t("Waiting for the croupier"), t("The void hand's cards are being cleared away."));
  if (view.disputed)
    return say("stop", t("Waiting for a supervisor"), t("The hand is being checked. Bets stand."));
  if (view.phase === "confirming")
    return say("stop", t("Waiting for the croupier"), t("The hand is paid once its cards are confirmed."));
  return view.hold ? say("stop", t("Checking a card"), t("The table is waiting for the croupier.")) : null;
}

/** Between hands, only a shoe that is dealt to a cut card counts a scan as a burn. */
export const isBurning = (view) =>
  view.burns_due > 0 && (inRound(view) || (view.rules.shuffle === "cut_card" && !view.shuffle_due));

/** What comes before the next card at any shoe, if anything does. */
export function holdUp(view) {
  const { waiting_for: waitingFor } = view;
  if (waitingFor?.code === "shuffle")
    return say("stop", "Shuffle the shoe", "Confirm it when the cards are back in.");
  if (view.clear_due) {
    const remedy = waitingFor?.remedy ?? "Every stake has gone back. No bet is taken until you have.";
    return say("alarm", "Round void: clear the cards", remedy);
  }
  if (view.disputed) return say("alarm", "Leave the cards: call the supervisor", view.doubt);
  if (view.phase === "confirming")
    return say("check", "Check the cards", "Does each one match the table?");
  if (view.hold === "misread")
    return say("alarm", "Rescan the card", "If it will not read, a supervisor enters it.");
  if (view.hold)
    return say("alarm", "Repeat or twin?", "The same card was read twice. Was it one card, or two?");
  return null;
}

/** `next` is the game's own step, such as "Deal the first card". `announced` is what players are told. */
export function shoeInstruction(view, announced, next) {
  const { phase, cards, rules } = view;
  const burning = isBurning(view);
  const burn = `Burn ${count(view.burns_due, "card")}`;
  switch (phase) {
    case "no_more_bets":
    case "dealing":
    case "drawing":
      if (burning) return say("stop", burn, `Scan it face down. Then ${next.toLowerCase()}.`);
      return cards.length ? say("stop", next) : say("stop", "No more bets", `${next}.`);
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

export const warnings = (view) => [
  view.phase === "confirming" && view.extra_cards > 0 && extraCards(view),
  view.unshuffled && "Cards are coming out in order: the deck may not be shuffled. Call the supervisor.",
  view.shuffle_due &&
    (inRound(view) || view.phase === "result") &&
    !view.waiting_for &&
    "Shuffle after this hand.",
];

/** A card too many may mean that the reader got an earlier one wrong. */
export const extraCards = (view) => `${capital(count(view.extra_cards, "card"))} came after these.`;

export function offerCalls(view, calls) {
  const { offer } = calls;
  // It names the cards on the screen, so it confirms no others.
  offer(view.phase === "confirming" && !view.disputed, "Confirm the cards", (send) => send("confirm"), {
    about: { cards: view.cards },
    primary: true,
  });
  offer(view.clear_due && !view.fault, "Cards are cleared", (send) => send("clear"), { primary: true });
  // An Angel Eye shoe deals every card that is drawn, and cannot be shown one again.
  if (!view.announced && view.phase !== "confirming") offerScannerCalls(view, calls);
  offer(inRound(view) && !view.disputed, "The cards differ", (send) => send("cards-differ"), { hold: true });
  if (view.hold !== "repeat_or_twin") offerShuffleCalls(view, offer);
}

function offerScannerCalls(view, { offer, withReason }) {
  const queried = view.hold === "repeat_or_twin";
  const about = { draw: view.draw };
  const main = { about, primary: true };
  const answer = (answer) => (send) => send("repeat-or-twin", { answer });
  offer(queried, "Repeat: one card", answer("repeat"), main);
  offer(queried, "Twin: two cards", answer("twin"), main);
  offer(
    inRound(view) && !view.hold,
    "Card not read",
    withReason(
      "Call a card not read",
      "The hand holds until that card is scanned or entered.",
      "unread-card",
      ["No beep", "Not on the screen"],
    ),
    { about },
  );
  offer(
    inRound(view) && !queried && !view.exposed,
    "Exposed card",
    withReason("Call an exposed card", "The next card that you scan is burnt.", "exposed-card", [
      "Turned over in the shoe",
      "Dropped",
    ]),
    { about },
  );
}

function offerShuffleCalls(view, offer) {
  const { phase, rules } = view;
  offer(view.waiting_for?.code === "shuffle" && !view.fault, "Shoe is shuffled", (send) => send("shuffle"), {
    about: { draw: view.draw },
    primary: true,
  });
  // It may have come out with the hand's last card, and so is still on offer while the result shows.
  const dealing = inRound(view) || phase === "result" || (phase === "waiting" && view.void_reason);
  offer(rules.shuffle === "cut_card" && !view.shuffle_due && dealing, "Cut card is out", (send) =>
    send("cut-card"),
  );
}

/** A scan that changed nothing on the screen, and what became of it. */
export const remarkOn = ({ type }, view) =>
  view.phase !== "confirming" &&
  ({
    card_discarded: "That card was scanned between hands, and does not count. Put it with the burnt cards.",
    misread_cleared: "That card is already counted, so nothing was missed. Carry on.",
  })[type];

/** What moves on at a shoe, even where the instruction stays the same. */
export const progress = (view) => [view.draw, view.announced];

/** Why a call at the shoe no longer applies. */
export function whatPassed(before, now) {
  if (now.disputed && !before.disputed) return "The hand now needs a supervisor.";
  if (now.hold === "repeat_or_twin") return "A card was read twice.";
  if (now.draw !== before.draw) return "A card was read meanwhile.";
  if (now.exposed && !before.exposed) return "An exposed card has been called.";
  return now.hold === "misread" && "The hand is held for a misread.";
}

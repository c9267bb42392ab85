// What a supervisor sees and does at any shoe.

import { Trouble } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { capital, say } from "../core/words.js";
import { picker } from "../parts/picker.js";
import { extraCards } from "./croupier.js";
import { RANKS, SUITS, cardName, handName } from "./deck.js";
import { smallCard, smallHand } from "./faces.js";

export { whatPassed } from "./croupier.js";

const AWAITING_A_CARD = ["no_more_bets", "dealing", "drawing"];

export function situation(view) {
  if (view.disputed) return say("alarm", "Hand held", view.doubt);
  if (view.hold === "misread")
    return say("alarm", "Card misread", "The croupier scans it again, or you enter it.");
  return view.hold ? say("stop", "Repeat or twin?", "The croupier is being asked.") : null;
}

/** `laidOut` draws the cards that were read. */
export const advice = (view, laidOut = smallHand) => [
  view.cards.length > 0 && !view.fault && !view.void_reason && laidOut(view),
  ...[
    view.disputed && !view.cards.length && "No card of this hand was read. If bets are down, void the round.",
    view.extra_cards > 0 && extraCards(view),
    view.unshuffled && "Cards are coming out in order: the deck may not be shuffled.",
  ].map((warning) => warning && h("p", { class: "warning" }, warning)),
];

/** What each source said of the hand, from the events of its round. */
export const statements = (events) =>
  events.map((event) => ({ ...event, by: event.by ?? "Shoe", said: said(event) }));

function said({ type, card, cards, by }) {
  if (type === "card") return capital(cardName(card));
  if (type === "misread") return "A card was not read";
  if (type === "card_discarded") return "A card that does not count";
  if (type === "hand_held" && by) return cards ? `Saw ${handName({ cards })}` : "The cards differ";
  return null;
}

/** `pickHand` makes the game's picker for a whole hand. `nextCard` names the card that the hand needs. */
export const actions = (view, inRound, pickHand, nextCard) => [
  view.disputed && {
    label: "Enter the hand",
    note: "Give the cards that are on the table, in the order dealt. The hand is settled at once.",
    usual: ["Checked on the table", "Checked on video"],
    picker: pickHand,
    primary: true,
    send: (reason, cards) => inRound("hand", { reason, cards }),
  },
  !view.announced &&
    AWAITING_A_CARD.includes(view.phase) &&
    view.hold !== "repeat_or_twin" && {
      label: "Enter a card",
      title: `Enter ${view.burns_due ? "the card to burn" : nextCard}`,
      note: "It counts as the next card out of the shoe, and is marked as entered by hand.",
      usual: ["Card will not scan", "Damaged card"],
      picker: cardPicker,
      primary: view.hold === "misread",
      // If a rescan got there first, this entry would be dealt as the card after it.
      about: [view.draw, view.burns_due],
      send: (reason, card) => inRound("card", { reason, card, draw: view.draw }),
    },
];

export const pages = [];

export function particulars(event) {
  const card = event.card ?? event.evidence?.card;
  const hand = event.cards && handName(event);
  return [card && cardName(card), hand, event.out_of_turn && "out of turn", event.answer];
}

export function cardPicker(onPick) {
  const deck = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
  return picker(
    "card",
    deck.map((card) => ({ value: card, face: smallCard(card), "aria-label": cardName(card) })),
    onPick,
  );
}

/** Takes cards in the order dealt until they make a hand. One more starts afresh. */
export function handPicker(isComplete, propose = () => {}) {
  let cards = [];
  const complete = () => isComplete(cards);
  const chosen = h("div", { class: "standing" });
  const draw = () =>
    fill(
      chosen,
      cards.length
        ? [smallHand({ cards }), button("Start again", restart)]
        : h("p", { class: "quiet" }, "Tap the cards in the order dealt."),
    );
  const cardsOnOffer = cardPicker((card) => {
    cards = complete() ? [card] : [...cards, card];
    draw();
    propose(complete() ? { cards } : undefined);
  });
  function clear() {
    cards = [];
    cardsOnOffer.clear();
    draw();
  }
  function restart() {
    clear();
    propose(undefined);
  }
  function value() {
    if (!complete()) throw new Trouble("The hand is not complete. Tap the cards in the order dealt.");
    return cards;
  }
  draw();
  return { element: [cardsOnOffer.element, chosen], clear, value };
}

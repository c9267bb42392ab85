// What a supervisor sees and does at any shoe.

import { button, fill, h } from "../core/dom.js";
import { say } from "../core/words.js";
import { picker } from "../parts/picker.js";
import { RANKS, SUITS, cardName } from "./deck.js";
import { smallCard, smallHand } from "./faces.js";

export { whatPassed } from "./croupier.js";

const AWAITING_A_CARD = ["no_more_bets", "dealing", "drawing"];

export function situation(view) {
  if (view.hold === "misread")
    return say("alarm", "Card misread", "The croupier scans it again, or you enter it.");
  return view.hold ? say("stop", "Repeat or twin?", "The croupier is being asked.") : null;
}

export const advice = ({ cards, fault, unshuffled }) => [
  cards.length > 0 && !fault && smallHand({ cards }),
  unshuffled && h("p", { class: "warning" }, "Cards are coming out in order: the deck may not be shuffled."),
];

export const actions = (view, inRound) => [
  AWAITING_A_CARD.includes(view.phase) &&
    view.hold !== "repeat_or_twin" && {
      label: "Enter a card",
      note: "It counts as the next card out of the shoe, and is marked as entered by hand.",
      usual: ["Card will not scan", "Damaged card"],
      picker: cardPicker,
      primary: view.hold === "misread",
      // If a rescan got there first, this entry would be dealt as the card after it.
      about: view.draw,
      send: (reason, card) => inRound("card", { reason, card, draw: view.draw }),
    },
];

export const pages = () => [];

export function particulars(event) {
  const card = event.card ?? event.evidence?.card;
  return [card && cardName(card), event.out_of_turn && "out of turn", event.answer];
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
export function handPicker(isComplete, propose) {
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
  draw();
  return { element: [cardsOnOffer.element, chosen], clear };
}

// What a supervisor sees and does at a baccarat table.

import * as atTheShoe from "../cards/pit.js";
import { Trouble } from "../core/api.js";
import { button, fill, h, setText } from "../core/dom.js";
import { ORDINALS, capital, say } from "../core/words.js";
import { SIDES, deal, nextCard, winnerOf } from "./drawing.js";
import { smallHands } from "./hands.js";
import { verdict } from "./words.js";

export { pages, statements, whatPassed } from "../cards/pit.js";

export function situation(view) {
  const error = !view.disputed && view.announced?.error;
  return error ? say("alarm", "The shoe has stopped", error) : atTheShoe.situation(view);
}

/** A winner and its pairs, as an Angel Eye shoe gives them. */
const shoesWord = (said) =>
  [
    said.winner === "tie" ? "a tie" : `the ${said.winner} wins`,
    ...SIDES.filter((side) => said[`${side}_pair`]).map((side) => `${side} pair`),
  ].join(", ");

export const advice = (view) => [
  ...atTheShoe.advice(view, ({ hands }) => smallHands(hands)),
  Boolean(view.announced?.verdict) && h("p", {}, `The shoe says: ${shoesWord(view.announced.verdict)}.`),
];

const cardFor = (side, hands) => `the ${side}'s ${ORDINALS[hands[side].length]} card`;

export const actions = (view, inRound) =>
  atTheShoe.actions(view, inRound, handPicker, view.next_card && cardFor(view.next_card, view.hands));

export const particulars = (event) => [
  ...atTheShoe.particulars(event),
  event.side && `for the ${event.side}`,
  event.carried && "carried over",
  event.winner && shoesWord(event),
];

export const resultPicker = (rules, propose) => handPicker((cards) => propose(cards && { cards }));

/** Asks for each card by its place, so that none lands on the wrong side. `onChange` gets a whole hand, or undefined. */
function handPicker(onChange) {
  let cards = [];
  const whole = () => (nextCard(deal(cards)) ? undefined : cards);
  const laid = h("div", {});
  const wanted = h("p", { class: "wanted", "aria-live": "polite" });
  const back = button("Take back", () => change(cards.slice(0, -1)));
  const deck = atTheShoe.cardPicker((card) => (whole() ? deck.clear() : change([...cards, card])));

  function show() {
    const hands = deal(cards);
    const side = nextCard(hands);
    fill(laid, smallHands(hands));
    setText(
      wanted,
      side
        ? `Tap ${cardFor(side, hands)}.`
        : `${capital(verdict({ ...hands, winner: winnerOf(hands) }))}.`,
    );
    back.disabled = !cards.length;
    deck.clear();
  }
  function change(now) {
    cards = now;
    show();
    onChange?.(whole());
  }
  show();
  return {
    element: [h("div", { class: "entering" }, laid, wanted, back), deck.element],
    clear() {
      cards = [];
      show();
    },
    value() {
      if (!whole()) throw new Trouble(`The hand is not complete. ${wanted.textContent}`);
      return cards;
    },
  };
}

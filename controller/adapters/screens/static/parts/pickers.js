// Choosing a pocket or a card by touch. Each picker has an `element`, and a `value()` that insists on a choice.

import { Trouble } from "../core/api.js";
import { button, h, press } from "../core/dom.js";
import { NUMBERS, RANKS, SUITS, colourOf, zerosOf } from "../core/games.js";
import { cardName, pocketName } from "../core/words.js";
import { smallCard } from "./cards.js";

function picker(noun, options, onPick) {
  let chosen = null;
  const buttons = options.map(({ value, face, ...attributes }) =>
    button(
      face,
      (event) => {
        chosen = value;
        press(buttons, event.currentTarget);
        onPick?.(value);
      },
      attributes,
    ),
  );
  return {
    element: h("div", { class: `picker ${noun}s`, role: "group", "aria-label": `Choose a ${noun}` }, buttons),
    clear() {
      chosen = null;
      press(buttons, null);
    },
    value() {
      if (chosen === null) throw new Trouble(`Choose a ${noun} first.`);
      return chosen;
    },
  };
}

export function pocketPicker(wheel, onPick) {
  const options = [...zerosOf(wheel), ...NUMBERS].map((pocket) => ({
    value: pocket,
    face: pocket,
    class: colourOf(pocket),
    "aria-label": pocketName(pocket),
  }));
  return picker("number", options, onPick);
}

export function cardPicker(onPick) {
  const deck = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
  return picker(
    "card",
    deck.map((card) => ({ value: card, face: smallCard(card), "aria-label": cardName(card) })),
    onPick,
  );
}

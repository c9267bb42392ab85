// What Red Dog gives the shared screens. Every game has a file of this name, with the same exports.

import * as atTheShoe from "../cards/croupier.js";
import * as inThePit from "../cards/pit.js";
import { facts, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { ORDINALS } from "../core/words.js";
import { hand, redDogPays, spreadTrack } from "./hand.js";
import { isComplete } from "./spread.js";

const nextCard = (view) => `the ${ORDINALS[view.cards.length]} card`;

export const title = t("Red Dog");
export const hasLayout = false;

export { handName as resultName } from "../cards/deck.js";
export { smallHand as resultBadge } from "../cards/faces.js";
export { board } from "./board.js";
export { announcement, placard, resultCaption, rulesAndPays } from "./words.js";

export const betName = () => t("Ante");

export const limitsOf = (position, limits) => [limits.outside_min, limits.outside_max];

export const croupier = {
  ...atTheShoe,
  stage: ({ link }) => hand(link),
  instruction: (view, announced) =>
    atTheShoe.shoeInstruction(view, announced, `Deal ${nextCard(view)}`),
};

export const pit = {
  ...inThePit,
  actions: (view, inRound) =>
    inThePit.actions(view, inRound, () => inThePit.handPicker(isComplete), nextCard(view)),
  resultPicker: (rules, propose) => inThePit.handPicker(isComplete, propose),
};

export const display = ({ link }, shared, plaque) =>
  h(
    "div",
    { class: "felt red-dog" },
    shared,
    hand(link),
    spreadTrack(link),
    plaque("pays", t("Pay table"), facts(redDogPays(link.view.rules.pays))),
  );

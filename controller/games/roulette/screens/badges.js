// A pocket as a badge, and choosing one by touch.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { picker } from "../parts/picker.js";
import { NUMBERS, colourOf, zerosOf } from "./pockets.js";
import { pocketName } from "./words.js";

const COLOURS = { red: t("red"), black: t("black"), green: t("green") };

export const pocketBadge = (pocket) =>
  h("span", { class: `pocket ${colourOf(pocket)}`, role: "img", "aria-label": pocketName(pocket) }, pocket);

export const resultBadge = ({ pocket }) => pocketBadge(pocket);

export const resultCaption = ({ pocket }) => COLOURS[colourOf(pocket)];

export function pocketPicker(wheel, onPick) {
  const options = [...zerosOf(wheel), ...NUMBERS].map((pocket) => ({
    value: pocket,
    face: pocket,
    class: colourOf(pocket),
    "aria-label": pocketName(pocket),
  }));
  return picker("number", options, onPick);
}

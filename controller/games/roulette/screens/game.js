// What roulette gives the shared screens. Every game has a file of this name, with the same exports.

import { t } from "../core/language.js";

export const title = t("Roulette");
/** It has inside limits, and chips on many spots that can be moved and removed. */
export const hasLayout = true;

export { resultBadge, resultCaption } from "./badges.js";
export { board } from "./board.js";
export * as croupier from "./croupier.js";
export { display } from "./display.js";
export * as pit from "./pit.js";
export { limitsOf } from "./pockets.js";
export { rulesAndPays } from "./rules.js";
export { wheel as drawing } from "./wheel.js";
export { announcement, betName, placard, resultName } from "./words.js";

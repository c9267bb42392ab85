// What baccarat gives the shared screens. Every game has a file of this name, with the same exports.

import { t } from "../core/language.js";

export const title = t("Baccarat");
/** It has inside limits, and chips on several spots that can be moved and removed. */
export const hasLayout = true;

export { betName, limitsOf, placard, rulesAndPays } from "./bets.js";
export { board } from "./board.js";
export * as croupier from "./croupier.js";
export { display } from "./display.js";
export { resultBadge } from "./hands.js";
export * as pit from "./pit.js";
export { announcement, resultCaption, resultName } from "./words.js";

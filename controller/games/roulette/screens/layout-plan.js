// Where everything lies on the roulette layout, in cells: zero at the left, outside bets along the bottom.

import { NUMBERS, isInside, isZero, zerosOf } from "./pockets.js";

export const LENGTH = 14;
export const DEPTH = 4.4;

const LINE = 0.4; // how wide a line is to a finger
const EVEN_MONEY = ["low", "even", "red", "black", "odd", "high"];
// Five bets share the short line between the two zeros and the 2.
const DOUBLE_ZERO_LINE = { "00/2/3": 0.92, "00/2": 1.21, "0/00/2": 1.5, "0/2": 1.79, "0/1/2": 2.08 };

const box = (x, y, width, height) => ({ x, y, width, height });
const numberBox = (number) => box(Math.ceil(number / 3), 2 - ((number - 1) % 3), 1, 1);
const mean = (values) => values.reduce((total, value) => total + value) / values.length;

export const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** The printed boxes, by position. */
export function boxesOf(wheel) {
  const zeros = zerosOf(wheel).reverse();
  return new Map([
    ...zeros.map((zero, index) => [zero, box(0, (3 * index) / zeros.length, 1, 3 / zeros.length)]),
    ...NUMBERS.map((number) => [number, numberBox(number)]),
    ...[1, 2, 3].map((which) => [`column-${which}`, box(13, 3 - which, 1, 1)]),
    ...[1, 2, 3].map((which) => [`dozen-${which}`, box(4 * which - 3, 3, 4, 0.7)]),
    ...EVEN_MONEY.map((name, index) => [name, box(1 + 2 * index, 3.7, 2, 0.7)]),
  ]);
}

export const isOnALine = (position) => isInside(position) && position.includes("/");

/** The patch of line or crossing that stands for a bet on several numbers. */
export function linePatch(position, wheel) {
  const patch = (x, y, width, height) => box(x - width / 2, y - height / 2, width, height);
  if (position === "0/00") return patch(0.45, 1.5, 0.6, LINE);
  if (wheel === "double_zero" && position in DOUBLE_ZERO_LINE)
    return patch(1, DOUBLE_ZERO_LINE[position], LINE, 0.29);
  const pockets = position.split("/");
  const centres = pockets.filter((pocket) => !isZero(pocket)).map((number) => centreOf(numberBox(number)));
  const wholeRows = centres.length % 3 === 0;
  const x = isZero(pockets[0]) ? 1 : mean(centres.map(([along]) => along));
  const y = wholeRows ? 3 : mean(centres.map(([, across]) => across));
  const extent = (at) => (Number.isInteger(at) ? LINE : 1 - LINE);
  return patch(x, y, extent(x), extent(y));
}

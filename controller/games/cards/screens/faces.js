// Playing cards, drawn so that they look the same whatever fonts a device has.

import { h, svg } from "../core/dom.js";
import { label } from "../parts/shapes.js";
import { cardName } from "./deck.js";

// Each suit fills a square of 20 round the origin.
const PIPS = {
  H: "M0 10C-3 5-10 1-10-4.500-10-11-2-12 0-5 2-12 10-11 10-4.500 10 1 3 5 0 10z",
  D: "M0-11Q3.500-5 8.500 0 3.500 5 0 11-3.500 5-8.500 0-3.500-5 0-11z",
  S: "M0-11C3-6 9.500-3 9.500 2.500 9.500 7.500 3 8 1 4 1.300 7.500 2 9 4 10.500H-4C-2 9-1.300 7.500-1 4-3 8-9.500 7.500-9.500 2.500-9.500-3-3-6 0-11z",
  C: "M-2.500-2a4.700 4.700 0 1 1 5 0 4.700 4.700 0 1 1-1.500 6Q1.300 8.500 4 10.500H-4Q-1.300 8.500-1 4a4.700 4.700 0 1 1-1.500-6z",
};
// The heights of the pips in the two side columns, and in the middle one.
const COLUMNS = {
  2: [[], [-42, 42]],
  3: [[], [-42, 0, 42]],
  4: [[-42, 42], []],
  5: [[-42, 42], [0]],
  6: [[-42, 0, 42], []],
  7: [[-42, 0, 42], [-21]],
  8: [
    [-42, 0, 42],
    [-21, 21],
  ],
  9: [[-42, -14, 14, 42], [0]],
  T: [
    [-42, -14, 14, 42],
    [-28, 28],
  ],
};
const HEADWEAR = {
  K: "M-11-33l-4-16 8 7 7-10 7 10 8-7-4 16z",
  Q: "M-10-33l-4-12 7 4 2-8 5 6 5-6 2 8 7-4-4 12z",
  J: "M-12-33q-5-11 9-12l9-1q6-8 12-5-2 6-7 8 4 4 1 10z",
};

const index = (card) => card[0].replace("T", "10");
const inkOf = (card) => ("HD".includes(card[1]) ? "warm" : "dark");
const pip = (suit, x, y, scale) =>
  svg("path", {
    class: "pip",
    d: PIPS[suit],
    transform: `translate(${x} ${y}) scale(${scale}) rotate(${y > 0 ? 180 : 0})`,
  });
const bothWaysUp = (draw) => [svg("g", {}, draw()), svg("g", { transform: "rotate(180)" }, draw())];

function courtFigure([rank, suit]) {
  return [
    svg("path", {
      class: "hair",
      d: rank === "Q" ? "M-10-34q-6 12-5 22h30q1-10-5-22z" : "M-11-34q-3 10-1 16h24q2-6-1-16z",
    }),
    svg("path", { class: "robe", d: "M-27 0q1-13 18-16h18q17 3 18 16z" }),
    svg("path", { class: "gilt", d: "M-12-16 0 0l12-16-4-1-8 9-8-9z" }),
    svg("path", { class: "skin", d: "M-8-34v10a8 9 0 0 0 16 0v-10z" }),
    rank === "K" && svg("path", { class: "hair", d: "M-8-24q0 12 8 15 8-3 8-15-3 5-8 2-5 3-8-2z" }),
    svg("path", { class: "features", d: "M-5-28h3m4 0h3M-2-20h4" }),
    svg("path", { class: "gilt", d: HEADWEAR[rank] }),
    pip(suit, -20, -27, 0.45),
  ];
}

function middle(card) {
  const [rank, suit] = card;
  if (rank === "A") return pip(suit, 0, 0, 2.4);
  if (rank in HEADWEAR)
    return [
      svg("rect", { class: "frame", x: -28, y: -55, width: 56, height: 110, rx: 2 }),
      bothWaysUp(() => courtFigure(card)),
    ];
  const [sides, centre] = COLUMNS[rank];
  return [
    sides.map((y) => [pip(suit, -19, y, 0.9), pip(suit, 19, y, 0.9)]),
    centre.map((y) => pip(suit, 0, y, 0.9)),
  ];
}

const corner = (card) => [
  label(index(card), [-39, -57], { "font-size": card[0] === "T" ? 15 : 18 }),
  pip(card[1], -39, -41, 0.52),
];

export const playingCard = (card) =>
  svg(
    "svg",
    { class: `card ${inkOf(card)}`, viewBox: "-50 -70 100 140", role: "img", "aria-label": cardName(card) },
    svg("rect", { class: "paper", x: -50, y: -70, width: 100, height: 140, rx: 7 }),
    svg("g", { class: "corner" }, corner(card)),
    svg("g", { class: "flourish" }, svg("g", { transform: "rotate(180)" }, corner(card)), middle(card)),
  );

/** A card the size of a word, for lists. */
export const smallCard = (card) =>
  h(
    "span",
    { class: `small-card ${inkOf(card)}`, role: "img", "aria-label": cardName(card) },
    index(card),
    svg("svg", { viewBox: "-11 -11 22 22" }, pip(card[1], 0, 0, 1)),
  );

export const smallHand = ({ cards }) => h("span", { class: "small-hand" }, cards.map(smallCard));

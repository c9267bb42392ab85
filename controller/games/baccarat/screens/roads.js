// The five roads, the shoe's counts and the next marks. The controller places every cell, and this draws them.

import { sleep } from "../core/api.js";
import { fill, h, svg } from "../core/dom.js";
import { locale, t, tn } from "../core/language.js";
import { label } from "../parts/shapes.js";
import { INITIALS, betName } from "./bets.js";
import { SIDES } from "./drawing.js";
import { disc } from "./hands.js";

const ROWS = 6;
const CELL = 20; // each mark is drawn in a square of this size round the origin

const initial = (winner) => label(INITIALS[winner], [0, 0], { class: "initial" });
const pairs = (hand) => [
  hand.banker_pair && svg("circle", { class: "pair banker", cx: -6.4, cy: -6.4, r: 2.9 }),
  hand.player_pair && svg("circle", { class: "pair player", cx: 6.4, cy: 6.4, r: 2.9 }),
];
const ties = (number) => [
  number > 0 && svg("path", { class: "stroke tie", d: "M-8 8l4-4M4-4l4-4" }),
  number > 1 && label(String(number), [-6, 5.5], { class: "ties tie" }),
];

// So that colour is never the only sign, a blue mark has a dot or a gap in its middle.
const DERIVED = {
  big_eye: (colour) => [
    svg("circle", { class: "ring", r: 7 }),
    colour === "blue" && svg("circle", { class: "solid", r: 2.6 }),
  ],
  small: (colour) => [
    svg("circle", { class: "solid", r: 8.2 }),
    colour === "blue" && svg("circle", { class: "hole", r: 2.6 }),
  ],
  cockroach: (colour) =>
    svg("path", { class: "stroke", d: colour === "blue" ? "M-8 8l6-6M2-2l6-6" : "M-8 8 8-8" }),
};
const MARKS = {
  bead: (hand) => [svg("circle", { class: "solid", r: 8.8 }), initial(hand.winner), pairs(hand)],
  big: (hand) => [
    hand.winner !== "tie" && [svg("circle", { class: "ring", r: 7.6 }), initial(hand.winner)],
    ties(hand.ties),
    pairs(hand),
  ],
  ...Object.fromEntries(Object.entries(DERIVED).map(([road, mark]) => [road, ({ colour }) => mark(colour)])),
};
const NAMES = {
  bead: t("Bead plate"),
  big: t("Big road"),
  big_eye: t("Big eye"),
  small: t("Small road"),
  cockroach: t("Cockroach"),
};

const COLOURS = { red: t("red"), blue: t("blue") };
const IF_IT_WINS = {
  player: (marks) => t("If player wins: {marks}", { marks }),
  banker: (marks) => t("If banker wins: {marks}", { marks }),
};
const AND = new Intl.ListFormat(locale);

/** A crowd's reads are spread over `spreadMs`. */
export function roads({ api, link }, spreadMs = 0) {
  const sheets = Object.keys(NAMES).map(sheet);
  const tally = h("div", { class: "tally" });
  let version = -1;
  let reading = false;
  link.watch(async (view) => {
    if (reading || view.roads_version <= version) return;
    reading = true;
    try {
      await sleep(Math.random() * spreadMs);
      const shoe = await api.get("/v1/roads");
      for (const { show } of sheets) show(shoe);
      fill(tally, counts(shoe.counts), nextMarks(shoe.next));
      ({ version } = shoe);
    } catch (error) {
      console.warn(error); // the next view, within a second, asks again
    } finally {
      reading = false;
    }
  });
  return h(
    "section",
    { class: "roads", "aria-label": t("Roads") },
    sheets.map(({ element }) => element),
    tally,
  );
}

/** A road that outgrows its sheet scrolls, by whole columns, to keep its newest cell in sight. */
function sheet(road) {
  const paper = h("div", { class: "paper" });
  const element = h("div", { class: "road", "data-road": road, role: "img" }, paper);
  let newest = 0; // its column
  function keepInSight() {
    const cell = element.clientHeight / ROWS;
    element.scrollLeft = cell * (newest + 2 - Math.floor(element.clientWidth / cell + 0.01));
  }
  new ResizeObserver(keepInSight).observe(element);

  function show(shoe) {
    const cells = road === "big" ? withOpeningTies(shoe) : shoe[road];
    const columns = Math.max(0, ...cells.map(({ x }) => x)) + 3;
    const marks = cells.map((cell) =>
      svg(
        "g",
        {
          class: cell.winner ?? cell.colour,
          transform: `translate(${(cell.x + 0.5) * CELL} ${(cell.y + 0.5) * CELL})`,
        },
        MARKS[road](cell),
      ),
    );
    paper.style.setProperty("--columns", columns);
    fill(paper, svg("svg", { viewBox: `0 0 ${columns * CELL} ${ROWS * CELL}` }, marks));
    element.ariaLabel = `${NAMES[road]}: ${cells.map(inWords).join(", ") || t("empty")}`;
    newest = cells.at(-1)?.x ?? 0;
    keepInSight();
  }
  return { element, show };
}

/** Until either side has won, ties wait alone in the first cell. */
const withOpeningTies = ({ big, counts }) =>
  big.length || !counts.tie ? big : [{ x: 0, y: 0, winner: "tie", ties: counts.tie }];

const inWords = (cell) =>
  AND.format(
    [
      cell.winner ? betName(cell.winner) : COLOURS[cell.colour],
      ...SIDES.map((side) => cell[`${side}_pair`] && betName(`${side}-pair`)),
      cell.ties && tn("{count} tie", "{count} ties", cell.ties),
    ].filter(Boolean),
  );

function counts(shoe) {
  const pair = (side) =>
    h("span", { class: `disc pair ${side}`, role: "img", "aria-label": betName(`${side}-pair`) });
  const rows = [
    [h("span", { class: "word" }, t("Hands")), shoe.hands],
    ...[...SIDES, "tie"].map((winner) => [disc(winner), shoe[winner]]),
    ...SIDES.map((side) => [pair(side), shoe[`${side}_pair`]]),
  ];
  return h(
    "ul",
    { class: "counts", "aria-label": t("In this shoe") },
    rows.map(([sign, number]) => h("li", {}, sign, String(number))),
  );
}

/** What each derived road would gain if that side won the next hand. */
const nextMarks = (next) =>
  h(
    "div",
    { class: "asks" },
    SIDES.map((side) => {
      const gains = Object.keys(DERIVED).map(
        (road) => `${NAMES[road]} ${COLOURS[next[side][road]] ?? t("nothing")}`,
      );
      return h(
        "div",
        { class: `ask ${side}`, role: "img", "aria-label": IF_IT_WINS[side](gains.join(", ")) },
        `${INITIALS[side]}?`,
        Object.entries(DERIVED).map(([road, mark]) => {
          const colour = next[side][road];
          return svg("svg", { class: colour, viewBox: "-10 -10 20 20" }, colour && mark(colour));
        }),
      );
    }),
  );

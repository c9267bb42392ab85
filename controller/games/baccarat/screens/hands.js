// The two hands: on the felt with their totals, and in small for lists.

import { playingCard, smallHand } from "../cards/faces.js";
import { h, redraw, setText } from "../core/dom.js";
import { capital } from "../core/words.js";
import { SIDES, total } from "./drawing.js";

const CLEARED = ["closed", "waiting", "fault"]; // phases in which the last cards count for nothing
const FACE_DOWN = "face down";

export const hands = (link) =>
  h(
    "div",
    { class: "hands" },
    SIDES.map((side) => hand(link, side)),
  );

function hand(link, side) {
  const places = [0, 1, 2].map(() => h("div", { class: "place" }));
  const score = h("strong", { class: "total" });
  const fate = h("span", { class: "fate" });
  const element = h(
    "section",
    { class: `side ${side}`, "aria-label": `${capital(side)}'s hand` },
    h("header", {}, score, h("h3", {}, capital(side)), fate),
    h("div", { class: "places" }, places),
  );
  link.watch((view) => {
    const cleared = CLEARED.includes(view.phase) || view.void_reason !== null;
    const faceDown = (view.announced?.face_down ?? []).filter((each) => each === side).map(() => FACE_DOWN);
    const cards = cleared ? [] : [...view.hands[side], ...faceDown];
    const isNext = view.next_card === side && view.phase !== "betting" && !view.burns_due;
    places.forEach((place, index) => {
      redraw(place, cards[index] ?? null, () => cards[index] && face(cards[index]));
      place.classList.toggle("next", isNext && index === cards.length);
    });
    setText(score, cards.length && !faceDown.length ? String(view.hands[`${side}_total`]) : "");
    const winner = cleared ? undefined : view.result?.winner;
    setText(fate, { [side]: "Wins", tie: "Tie" }[winner]);
    element.classList.toggle("won", winner === side);
  });
  return element;
}

const face = (card) =>
  card === FACE_DOWN
    ? h("div", { class: "card back", role: "img", "aria-label": "A card face down" })
    : playingCard(card);

/** Each side's name, cards and total. */
export const smallHands = (sides) =>
  h(
    "span",
    { class: "small-hands" },
    SIDES.map((side) =>
      h(
        "span",
        {},
        h("small", {}, capital(side), sides[side].length > 0 && ` ${total(sides[side])}`),
        smallHand({ cards: sides[side] }),
      ),
    ),
  );

export const disc = (winner) =>
  h("span", { class: `disc ${winner}`, role: "img", "aria-label": capital(winner) }, capital(winner[0]));

/** Where there is no room for the cards, the style sheet leaves only the disc. */
export const resultBadge = (result) => h("span", { class: "coup" }, smallHands(result), disc(result.winner));

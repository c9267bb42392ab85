// The two hands: on the felt with their totals, and in small for lists.

import { playingCard, smallHand } from "../cards/faces.js";
import { h, redraw, setText } from "../core/dom.js";
import { t } from "../core/language.js";
import { INITIALS, betName } from "./bets.js";
import { SIDES, total } from "./drawing.js";

const CLEARED = ["closed", "waiting", "fault"]; // phases in which the last cards count for nothing
const FACE_DOWN = "face_down";
const HANDS = { player: t("Player's hand"), banker: t("Banker's hand") };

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
    { class: `side ${side}`, "aria-label": HANDS[side] },
    h("header", {}, score, h("h3", {}, betName(side)), fate),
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
    setText(fate, { [side]: t("Wins"), tie: t("Tie") }[winner]);
    element.classList.toggle("won", winner === side);
  });
  return element;
}

const face = (card) =>
  card === FACE_DOWN
    ? h("div", { class: "card back", role: "img", "aria-label": t("A card face down") })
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
        h("small", {}, betName(side), sides[side].length > 0 && ` ${total(sides[side])}`),
        smallHand({ cards: sides[side] }),
      ),
    ),
  );

export const disc = (winner) =>
  h("span", { class: `disc ${winner}`, role: "img", "aria-label": betName(winner) }, INITIALS[winner]);

/** Where there is no room for the cards, the style sheet leaves only the disc. */
export const resultBadge = (result) => h("span", { class: "coup" }, smallHands(result), disc(result.winner));

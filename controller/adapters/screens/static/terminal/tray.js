// The chip tray and the tools beside it. It knows what a tap on the table means at the moment.

import { button, h, press, svg } from "../core/dom.js";
import { t, tc } from "../core/language.js";
import { forgetRefusal, refuse } from "../core/notices.js";
import { isSecondTap, whileBusy } from "../core/taps.js";
import { betName, hasLayout } from "../game/game.js";

const ICONS = {
  remove: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M8 12h8",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  undo: "M9 4L4 9l5 5M4 9h10a6 6 0 0 1 0 12h-4",
  clear: "M5 5l14 14M19 5L5 19",
  rebet: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .3 5",
  double: "M3 11l7 8M10 11l-7 8M13 9a4 4 0 1 1 7 2.6L13 19h8",
};

/** A line drawing on a square of 24. */
export const icon = (d) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

export class Tray {
  /** The position whose stack has been picked up to be moved. */
  lifted = null;
  #inHand; // a chip's value, "remove" or "move"
  #holders = new Map(); // the button for each of those
  #seat;
  #betting;

  constructor({ money }, seat, betting, chips) {
    this.#seat = seat;
    this.#betting = betting;
    const holder = (thing, face, attributes) => {
      this.#holders.set(
        thing,
        button(face, () => (forgetRefusal(), this.#take(thing)), attributes),
      );
      return this.#holders.get(thing);
    };
    const rack = chips.values.map((value) =>
      holder(value, chips.alone(value), { "aria-label": t("Chip {amount}", { amount: money.brief(value) }) }),
    );
    const face = (tool, label) => [icon(ICONS[tool]), label];
    const pointing = hasLayout
      ? [holder("remove", face("remove", t("Remove"))), holder("move", face("move", t("Move")))]
      : [];
    // A button that has been busy rests for a moment, so a double tap acts once.
    const acting = (tool, label) =>
      button(face(tool, label), ({ currentTarget }) => whileBusy(currentTarget, () => betting[tool]()));
    const undo = acting("undo", t("Undo"));
    const clear = acting("clear", t("Clear"));
    const rebet = acting("rebet", t("Rebet"));
    const double = acting("double", tc("button", "Double"));
    this.element = h(
      "div",
      { class: "tray" },
      h("div", { class: "rack", "data-harmless": true, role: "group", "aria-label": t("Chips") }, rack),
      h("div", { class: "tools" }, pointing, undo, clear, rebet, double),
    );
    this.#take(chips.values[0]);

    let chip = chips.values[0];
    let takenIn = null; // the round in which the tool in hand was taken up
    seat.watch((view) => {
      const { bets, open } = betting;
      for (const tool of [...pointing, clear, double]) tool.disabled = !(open && bets.length);
      undo.disabled = !(open && betting.canUndo);
      rebet.disabled = !(open && seat.last);
      // What is in hand changes only when the player changes it, or the round does.
      if (typeof this.#inHand === "number") [chip, takenIn] = [this.#inHand, view.round];
      else if (view.phase !== "betting" || view.round !== takenIn) this.#take(chip);
      else if (this.lifted && !bets.some((bet) => bet.on === this.lifted)) this.#take("move");
    });
  }

  /** Two taps with a chip in hand are two chips. With a tool, the second would mean something else, and is ignored. */
  tap(on) {
    if (!this.removing && !this.moving) return this.#betting.add(on, this.#inHand);
    if (isSecondTap()) return;
    if (this.removing) return this.#betting.remove(on);
    const from = this.lifted;
    if (!from && !this.#betting.bets.some((bet) => bet.on === on))
      return refuse(t("Tap a stack that you placed on the layout. A call bet cannot be moved."));
    forgetRefusal();
    this.#take("move", from ? null : on);
    if (from && from !== on) this.#betting.move(from, on);
  }

  get removing() {
    return this.#inHand === "remove";
  }

  get moving() {
    return this.#inHand === "move";
  }

  /** What to do with the tool in hand, or false. */
  get hint() {
    if (this.removing) return t("Tap chips to take them back, or choose a chip to bet.");
    if (this.lifted) return t("Tap where {bet} should go.", { bet: betName(this.lifted) });
    return this.moving && t("Tap the stack to move.");
  }

  #take(thing, lifted = null) {
    [this.#inHand, this.lifted] = [thing, lifted];
    press(this.#holders.values(), this.#holders.get(thing));
    this.#seat.changed();
  }
}

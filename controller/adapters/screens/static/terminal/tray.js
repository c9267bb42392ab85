// The chip tray and the tools beside it. It knows what a tap on the table means at the moment.

import { button, h, press, setText } from "../core/dom.js";
import { forgetRefusal, refuse } from "../core/notices.js";
import { isSecondTap, settleMs } from "../core/taps.js";
import { betName, hasLayout } from "../game/game.js";

export class Tray {
  /** The position whose stack has been picked up to be moved. */
  lifted = null;
  hint = h("p", { class: "hint", "aria-live": "polite" });
  #inHand; // a chip's value, "remove" or "move"
  #holders = new Map(); // the button for each of those
  #resting = new Map(); // for each spot that a tool has just changed, when it takes taps again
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
      holder(value, chips.alone(value), { "aria-label": `Chip ${money.brief(value)}` }),
    );
    const pointing = hasLayout ? [holder("remove", "Remove"), holder("move", "Move")] : [];
    const undo = button("Undo", () => betting.undo());
    const clear = button("Clear", () => betting.clear());
    const rebet = button("Rebet", () => betting.rebet());
    this.element = [
      h("div", { class: "rack", "data-harmless": true, role: "group", "aria-label": "Chips" }, rack),
      h("div", { class: "tools" }, pointing, undo, clear, rebet),
    ];
    this.#take(chips.values[0]);

    let chip = chips.values[0];
    let takenIn = null; // the round in which the tool in hand was taken up
    seat.watch((view, account) => {
      const hasBets = betting.open && account.bets.length > 0;
      for (const tool of [...pointing, clear]) tool.disabled = !hasBets;
      undo.disabled = !(betting.open && betting.canUndo);
      rebet.disabled = !(betting.open && seat.last);
      // What is in hand changes only when the player changes it, or the round does.
      if (typeof this.#inHand === "number") [chip, takenIn] = [this.#inHand, view.round];
      else if (view.phase !== "betting" || view.round !== takenIn) this.#take(chip);
      else if (this.lifted && !account.bets.some((bet) => bet.on === this.lifted)) this.#take("move");
    });
  }

  /** Two taps with a chip in hand are two chips. With a tool, the second would mean something else, and is ignored. */
  tap(on) {
    if (!this.removing && !this.moving) return this.#betting.add(on, this.#inHand);
    if (isSecondTap() || performance.now() < this.#resting.get(on)) return;
    if (this.removing) return this.#rest(on, this.#betting.remove(on));
    const from = this.lifted;
    if (!from && !this.#seat.account.bets.some((bet) => bet.on === on))
      return refuse("Tap a stack that you placed on the layout. A call bet cannot be moved.");
    forgetRefusal();
    this.#take("move", from ? null : on);
    return this.#rest(on, from && from !== on && this.#betting.move(from, on));
  }

  /** However slow the table's answer, the spot rests until the player has had a moment to see it. */
  async #rest(on, change) {
    this.#resting.set(on, Infinity);
    await change;
    this.#resting.set(on, performance.now() + settleMs());
  }

  get removing() {
    return this.#inHand === "remove";
  }

  get moving() {
    return this.#inHand === "move";
  }

  #take(thing, lifted = null) {
    [this.#inHand, this.lifted] = [thing, lifted];
    press(this.#holders.values(), this.#holders.get(thing));
    const hints = {
      remove: "Tap chips to take back, or choose a chip to bet",
      move: lifted ? `Tap where ${betName(lifted)} should go` : "Tap the stack to move",
    };
    setText(this.hint, hints[thing]);
    this.#seat.changed();
  }
}

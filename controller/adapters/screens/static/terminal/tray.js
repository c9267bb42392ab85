// The chip tray and the tools beside it. It knows what a tap on the table means at the moment.

import { button, h, press, setText } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { betName, hasLayout } from "../game/game.js";

export class Tray {
  /** The position whose stack has been picked up to be moved. */
  lifted = null;
  hint = h("p", { class: "hint", "aria-live": "polite" });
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
        button(face, () => this.#take(thing), attributes),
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
      h("div", { class: "rack", role: "group", "aria-label": "Chips" }, rack),
      h("div", { class: "tools" }, pointing, undo, clear, rebet),
    ];
    this.#take(chips.values[0]);

    let chip = chips.values[0];
    seat.watch((view, account) => {
      const hasBets = betting.open && account.bets.length > 0;
      for (const tool of [...pointing, clear]) tool.disabled = !hasBets;
      undo.disabled = !(betting.open && betting.canUndo);
      rebet.disabled = !(betting.open && seat.last);
      if (typeof this.#inHand === "number") chip = this.#inHand;
      else if (!hasBets) this.#take(chip);
    });
  }

  tap(on) {
    if (this.removing) return this.#betting.remove(on);
    if (!this.moving) return this.#betting.add(on, this.#inHand);
    const from = this.lifted;
    if (from && from !== on) this.#betting.move(from, on);
    if (!from && !this.#seat.account.bets.some((bet) => bet.on === on)) {
      return notify("Tap a stack that you placed on the layout. A call bet cannot be moved.");
    }
    return this.#take("move", from ? null : on);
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
      remove: "Tap the chips to take back",
      move: lifted ? `Tap where ${betName(lifted)} should go` : "Tap the stack to move",
    };
    setText(this.hint, hints[thing]);
    this.#seat.changed();
  }
}

// Where a Red Dog player bets: the hand, the spread, and the ante with its raise.

import { button, h, redraw } from "../core/dom.js";
import { sum } from "../core/money.js";
import { hand, spreadTrack } from "./hand.js";

export function board({ link }, { seat, tray, chips }) {
  const ante = button([], () => tray.tap("ante"), {
    class: "bet-circle",
    "data-on": "ante",
    "aria-label": "Ante",
  });
  const raise = h("div", { class: "bet-circle raise" });
  const stack = (circle, name, amount) =>
    redraw(circle, amount, () => [amount > 0 && chips.alone(amount), h("span", {}, name)]);
  seat.watch((view, account) => {
    const bets = seat.betsOnShow;
    const total = sum(bets.map((bet) => bet.stake));
    const raised =
      bets.some((bet) => bet.choice === "raise") ||
      account.decisions.some(({ chosen }) => chosen === "raise");
    stack(ante, "Ante", total);
    stack(raise, "Raise", raised ? total : 0);
  });
  return h(
    "div",
    { class: "board red-dog" },
    hand(link),
    spreadTrack(link),
    h("div", { class: "bet-circles" }, ante, raise),
  );
}

// Where a Red Dog player bets: the hand, the spread, and the ante with its raise.

import { button, h, redraw } from "../core/dom.js";
import { t } from "../core/language.js";
import { hand, spreadTrack } from "./hand.js";

export function board({ link }, { seat, betting, tray, chips }) {
  const ante = button([], () => tray.tap("ante"), {
    class: "bet-circle",
    "data-on": "ante",
    "aria-label": t("Ante"),
  });
  const raise = h("div", { class: "bet-circle raise" });
  const stack = (circle, name, amount, pending) =>
    redraw(circle, [amount, pending], () => [
      amount > 0 && chips.alone(amount, pending),
      h("span", {}, name),
    ]);
  seat.watch((view, account) => {
    const { totals, pending } = betting.stacks();
    const total = totals.get("ante") ?? 0;
    const raised =
      seat.betsOnShow.some((bet) => bet.choice === "raise") ||
      account.decisions.some(({ chosen }) => chosen === "raise");
    stack(ante, t("Ante"), total, pending.includes("ante"));
    stack(raise, t("Raise"), raised ? total : 0);
  });
  return h(
    "div",
    { class: "board red-dog" },
    hand(link),
    spreadTrack(link),
    h("div", { class: "bet-circles" }, ante, raise),
  );
}

// Where a baccarat player bets: both hands, the layout and the roads.

import { button, h, redraw } from "../core/dom.js";
import { sentences, t } from "../core/language.js";
import { betName, betsWon, oddsOf } from "./bets.js";
import { hands } from "./hands.js";
import { roads } from "./roads.js";

// Each side's bets lie under its hand.
const ROWS = [
  ["player-pair", "panda-8", "dragon-7", "banker-pair"],
  ["player", "tie", "banker"],
];
const SPREAD_MS = 1000;

export function board(session, { seat, betting, tray, wagers, chips }) {
  const { link, money } = session;
  const odds = oddsOf(link.view.rules);

  function spot(on) {
    const stack = h("span", { class: "stack" });
    const name = h("span", { class: "name" }, betName(on), h("small", {}, odds[on]));
    const element = button([name, stack], () => tray.tap(on), {
      class: "spot",
      "data-on": on,
      "aria-label": betName(on),
    });
    seat.watch(({ phase, result, rules }) => {
      const { totals, pending } = betting.stacks();
      const [staked, isPending] = [totals.get(on) ?? 0, pending.includes(on)];
      const winners = phase === "result" && result ? betsWon(result, rules) : [];
      redraw(stack, [staked, isPending], () => staked > 0 && chips.alone(staked, isPending));
      element.classList.toggle("won", winners.includes(on));
      element.classList.toggle("lifted", tray.lifted === on);
      element.ariaDescription = sentences(
        t("Pays {odds}.", { odds: odds[on] }),
        staked && t("You have {amount} on it.", { amount: money.brief(staked) }),
      );
    });
    return element;
  }

  const layout = ROWS.map((row) => h("div", {}, row.filter((on) => wagers.has(on)).map(spot)));
  return h(
    "div",
    { class: "board baccarat" },
    hands(link),
    h("div", { class: "spots" }, layout),
    roads(session, SPREAD_MS),
  );
}

// The player's terminal.

import { button, facts, h, redraw } from "../core/dom.js";
import * as game from "../game/game.js";
import { announcement } from "../parts/announcement.js";
import { chipSet } from "../parts/chips.js";
import { headline } from "../parts/headline.js";
import { limitFacts } from "../parts/limits.js";
import { recentResults } from "../parts/results.js";
import { Betting } from "./betting.js";
import { showHistory } from "./history.js";
import { askToLeave } from "./leave.js";
import { prompts } from "./prompts.js";
import { showRules } from "./rules.js";
import { Seat } from "./seat.js";
import { Tray } from "./tray.js";
import { followWallet, playsFromWallet } from "./wallet.js";

export function build(session) {
  const { link, money, menu, wagers } = session;
  const seat = new Seat(session);
  const chips = chipSet(link.view, money, game.hasLayout);
  const betting = new Betting(session, seat, wagers);
  const tray = new Tray(session, seat, betting, chips);
  const board = game.board(session, { seat, tray, wagers, chips });
  const placard = h("div", { class: "placard" }, facts(limitFacts(link.view, money)));
  const felt = h(
    "div",
    { class: "felt cloth" },
    board,
    placard,
    tray.hint,
    prompts(session, seat, chips.least),
  );
  seat.watch(() => felt.classList.toggle("open", betting.open));
  if (playsFromWallet(session)) followWallet(seat, chips.least);
  menu.append(
    button("Rules", () => showRules(session)),
    button("History", () => showHistory(session, seat)),
    button("Leave", () => seat.account && askToLeave(session, seat)),
  );
  return [
    h("div", { class: "top" }, headline(link, announcement), recentResults(link)),
    felt,
    h("footer", {}, purse(seat, money), tray.element),
  ];
}

function purse(seat, money) {
  const element = h("div", { class: "purse" });
  seat.watch((view, account) => {
    const won = seat.last?.paid > seat.last?.staked ? seat.last.paid : 0;
    const amounts = [
      ["Balance", account.balance],
      ["On the table", account.at_stake],
      ["Last win", won],
    ];
    if (account.in_prison) amounts.push(["In prison", account.in_prison]);
    if (account.pending > 0) amounts.push(["On its way", account.pending]);
    const written = (amount) => (amount === null ? "Not known" : money.exact(amount));
    redraw(element, amounts, () => facts(amounts.map(([name, amount]) => [name, written(amount)])));
  });
  return element;
}

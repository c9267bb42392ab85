// The bar along the bottom: the player's money, and one line about what matters most just now.

import { button, facts, h, redraw } from "../core/dom.js";
import { t } from "../core/language.js";
import { attempt } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { limitFacts } from "../parts/limits.js";
import { walletProblem } from "./refusals.js";
import { isEmbedded } from "./host-page.js";
import { playsFromWallet } from "./wallet.js";

const SLOW = {
  wallet: t("Your wallet is slow to answer. What is faded has not gone through yet."),
  table: t("The table is slow to answer. What is faded has not gone through yet."),
};

export function purse({ money }, seat) {
  const element = h("div", { class: "purse" });
  const written = (amount) =>
    amount === undefined ? "…" : amount === null ? t("Not known") : money.exact(amount);
  seat.watch((view, account) => {
    const figures = [
      [t("Balance"), written(account.balance)],
      [t("On the table"), written(account.at_stake)],
      [t("Last win"), seat.lastWin ? written(seat.lastWin.paid) : "–"],
      account.in_prison > 0 && [t("In prison"), written(account.in_prison)],
      account.pending > 0 && [t("On its way"), written(account.pending)],
    ];
    redraw(element, figures, () => facts(figures));
  });
  return element;
}

/** Whether the player has nothing down, and too little to bet. */
const isShort = ({ balance, at_stake: atStake, pending }, minimum) =>
  balance !== null && balance < minimum && !atStake && !pending;

/** A button that is there whenever money is wanting. For a wallet, only an embedding page can be asked. */
export function buyIn(session, seat, betting, minimum) {
  const inWallet = playsFromWallet(session);
  if (inWallet && !isEmbedded) return null;
  const { api, me, tellHostPage } = session;
  let askedAt = null; // the player's whole money when a buy-in was asked for
  const moneyOf = (account) => account.balance + account.at_stake;
  async function request() {
    if (!inWallet) {
      await api.command("/v1/player-requests", { player: me.name, request: "buy_in" });
      askedAt = moneyOf(seat.account);
      seat.changed();
    }
    await tellHostPage("buy_in_requested");
  }
  const ask = button(t("Ask to buy in"), () => whileBusy(ask, () => attempt(request)), { class: "primary" });
  const asked = h("strong", {}, t("A buy-in has been asked for"));
  const element = h("div", { class: "buy-in", "aria-live": "polite", hidden: true }, ask, asked);
  seat.watch((view, account) => {
    if (moneyOf(account) !== askedAt) askedAt = null;
    const wanted = isShort(account, minimum) || betting.lacksMoney || askedAt !== null;
    element.hidden = !wanted;
    [ask.hidden, asked.hidden] = [askedAt !== null, askedAt === null];
  });
  return element;
}

/** It has a place of its own, so that it covers nothing. With nothing to say, it gives the limits. */
export function status(session, seat, tray, minimum) {
  const { link, money } = session;
  const inWallet = playsFromWallet(session);
  const line = h("p", { class: "news", role: "status" });
  const playMoney = link.view.currency === "XXX" && h("span", { class: "tag" }, t("Play money"));
  const placard = h("div", { class: "placard" }, playMoney, facts(limitFacts(link.view, money)));
  const tooLittle = inWallet
    ? t("Your wallet holds less than the minimum of {amount}.", { amount: money.brief(minimum) })
    : t("Your balance is under the minimum of {amount}.", { amount: money.brief(minimum) });
  seat.watch((view, account) => {
    const news =
      tray.hint ||
      (account.wallet_problem && walletProblem(account.wallet_problem)) ||
      (seat.isSlow && SLOW[inWallet ? "wallet" : "table"]) ||
      (isShort(account, minimum) && tooLittle);
    redraw(line, news, () => news);
  });
  return h("div", { class: "status" }, line, placard);
}

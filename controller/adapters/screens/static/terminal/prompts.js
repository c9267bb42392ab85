// What the terminal asks or tells the player: a choice to make, how a round ended, or to buy in.

import { Trouble } from "../core/api.js";
import { closeDialogs } from "../core/dialog.js";
import { button, h, redraw } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { capital } from "../core/words.js";
import { betName } from "../game/game.js";
import { shareOf, totalOf } from "./account.js";
import { playsFromWallet, walletPrompt, walletTrouble } from "./wallet.js";

const CHOSEN = { half: "half comes back", prison: "goes to prison", raise: "raised", call: "called" };

export function prompts(session, seat, minimum) {
  const { api, link, me, money } = session;
  const element = h("div", { class: "prompts", "aria-live": "polite" });
  let askedAt = null; // the balance at which a buy-in was asked for
  async function request() {
    const { balance } = await api.command("/v1/player-requests", { player: me.name, request: "buy_in" });
    askedAt = balance;
    seat.changed();
  }
  const askForBuyIn = ({ currentTarget }) => whileBusy(currentTarget, () => attempt(request));

  seat.watch((view, account) => {
    const { balance, at_stake: atStake, decisions, round } = account;
    if (balance !== askedAt) askedAt = null;
    const choices = view.phase === "deciding" && round === view.round ? decisions : [];
    const ended = view.phase === "result" && seat.last?.round === view.round ? seat.last : null;
    const short = !playsFromWallet(session) && balance < minimum && !atStake;
    const trouble = playsFromWallet(session) && walletTrouble(account, minimum, money);
    redraw(element, [choices, ended, short, trouble, askedAt, balance], () => [
      choices.map((decision) => choice(session, decision, balance)),
      ended && outcome(ended, money),
      walletPrompt(trouble),
      short &&
        h(
          "div",
          { class: "prompt" },
          h("p", {}, `Your balance is under the minimum of ${money.brief(minimum)}.`),
          askedAt === null
            ? button("Ask to buy in", askForBuyIn, { class: "primary" })
            : h("strong", {}, "A buy-in has been asked for"),
        ),
    ]);
  });
  // A choice has only seconds, so the rules or the history must not hide it.
  link.on("event", ({ type }) => type === "decisions_opened" && seat.account?.at_stake && closeDialogs());
  link.on("event", (event) => tellOfOtherMoney(event, session));
  return element;
}

function choice({ api, money }, { bet, on, amount, choices, chosen }, balance) {
  const stake = `${betName(on)} ${money.brief(amount)}`;
  if (chosen) return h("div", { class: "prompt" }, h("p", {}, `${stake}: ${CHOSEN[chosen]}`));
  const cannotRaise = choices.includes("raise") && balance !== null && balance < amount;
  // One choice at a time: while the first is on its way, neither button listens.
  const choose = (name) =>
    whileBusy(buttons, () =>
      attempt(() => api.command("/v1/decisions", { bet, choice: name }).catch(reword)),
    );
  const reword = (error) => {
    if (error.code === "too_late") throw new Trouble(`That came too late, so the choice is ${choices[0]}.`);
    if (error.code === "insufficient_funds")
      throw new Trouble(
        `A raise costs ${money.brief(amount)}, which is more than your balance. You can call.`,
      );
    throw error;
  };
  const buttons = choices.map((name) =>
    button(name === "raise" ? `Raise ${money.brief(amount)}` : capital(name), () => choose(name), {
      class: "primary",
      disabled: name === "raise" && cannotRaise,
    }),
  );
  const note = cannotRaise ? "Your balance is too small to raise." : `Without a choice: ${choices[0]}.`;
  return h(
    "div",
    { class: "prompt", role: "group", "aria-label": betName(on) },
    h("p", {}, h("strong", {}, stake), h("small", {}, note)),
    h("div", { class: "choices" }, buttons),
  );
}

/** Gives both figures, so that getting back less than was staked never looks like a win. */
function outcome({ staked, paid, held }, money) {
  const line =
    paid > staked
      ? `You win ${money.exact(paid)}`
      : paid
        ? `${money.exact(paid)} comes back`
        : held
          ? "In prison"
          : "No win";
  const note = `Staked ${money.exact(staked)}${held ? `, with ${money.exact(held)} in prison` : ""}`;
  return h(
    "div",
    { class: paid > staked ? "prompt outcome won" : "prompt outcome" },
    h("p", {}, h("strong", {}, line), h("small", {}, note)),
  );
}

/** Money that moves for some other reason than this round's bets. */
function tellOfOtherMoney(event, { me, money }) {
  const own = (amounts) => shareOf(amounts, me.name);
  const total = (stakes) => money.brief(totalOf(stakes));
  if (event.type === "round_corrected" && own(event.payouts) !== own(event.reversed)) {
    const change = money.signed(own(event.payouts) - own(event.reversed));
    notify(`A supervisor corrected round ${event.round}. Your balance changes by ${change}.`, {
      sticky: true,
    });
  } else if (event.type === "table_closed" && own(event.payouts)) {
    notify(`The table has closed. Half of your stake in prison is back: ${money.brief(own(event.payouts))}.`);
  } else if (event.freed?.length || event.forfeited?.length) {
    const fates = [
      event.freed?.length && `${total(event.freed)} is freed`,
      event.forfeited?.length && `${total(event.forfeited)} is lost`,
    ];
    notify(`From prison, ${fates.filter(Boolean).join(" and ")}.`);
  }
}

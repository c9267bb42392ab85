// What the terminal asks or tells the player over the cloth: a choice to make, or how a round ended.

import { Trouble } from "../core/api.js";
import { closeDialogs } from "../core/dialog.js";
import { button, h, press, redraw, setText } from "../core/dom.js";
import { t } from "../core/language.js";
import { attempt, notify } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { betName } from "../game/game.js";
import { isWin, shareOf, totalOf } from "./account.js";
import { playsFromWallet } from "./wallet.js";

// For each choice: its button, and what is said once it is made, if it is the default, and if another came too late.
const CHOICES = {
  half: {
    label: () => t("Half"),
    chosen: t("Half comes back."),
    byDefault: t("Without a choice: half."),
    tooLate: t("That came too late, so half comes back."),
  },
  prison: { label: () => t("Prison"), chosen: t("It goes to prison.") },
  call: {
    label: () => t("Call"),
    chosen: t("You have called."),
    byDefault: t("Without a choice: call."),
    tooLate: t("That came too late, so you call."),
  },
  raise: { label: (amount) => t("Raise {amount}", { amount }), chosen: t("You have raised.") },
};

export function prompts(session, seat) {
  const { link, money } = session;
  const element = h("div", { class: "prompts", "aria-live": "polite" });
  let rows = [];
  seat.watch((view, account) => {
    const { decisions, round } = account;
    const open = view.phase === "deciding" && round === view.round ? decisions : [];
    const ended = view.phase === "result" && seat.last?.round === view.round ? seat.last : null;
    // A row keeps its buttons and its size throughout, so that a choice in one disturbs no tap on another.
    redraw(element, [round, open.map(({ on }) => on), ended], () => {
      rows = open.map((decision) => choiceRow(session, seat, decision));
      return [rows.map((row) => row.element), ended && outcome(ended, money)];
    });
    rows.forEach((row, index) => row.show(open[index], account));
  });
  // A choice has only seconds, so the rules or the history must not hide it.
  link.on("event", ({ type }) => type === "decisions_opened" && seat.account?.at_stake && closeDialogs());
  link.on("event", (event) => tellOfOtherMoney(event, session));
  return element;
}

function choiceRow(session, seat, { bet, on, amount, choices }) {
  const { api, money } = session;
  const [stake, fallback] = [money.brief(amount), CHOICES[choices[0]]];
  const reword = (error) => {
    if (error.code === "too_late") throw new Trouble(fallback.tooLate);
    if (error.code === "insufficient_funds")
      throw new Trouble(
        t("A raise costs {amount}, which is more than your balance. You can call.", { amount: stake }),
      );
    throw error;
  };
  const send = (choice) => seat.awaitAnswer(api.command("/v1/decisions", { bet, choice })).catch(reword);
  // One choice at a time: while the first is on its way, neither button listens.
  const buttons = choices.map((name) =>
    button(CHOICES[name].label(stake), () => whileBusy(buttons, () => attempt(() => send(name))), {
      class: "primary",
    }),
  );
  const note = h("small", {});
  const element = h(
    "div",
    { class: "prompt choice", role: "group", "aria-label": betName(on) },
    h("p", {}, h("strong", {}, `${betName(on)} ${stake}`), note),
    h("div", { class: "choices" }, buttons),
  );
  function show({ chosen }, { balance }) {
    // A wallet may have been filled since it was read, so only the wallet can say no.
    const cannotRaise = choices.includes("raise") && !playsFromWallet(session) && balance < amount;
    for (const [index, name] of choices.entries())
      buttons[index].disabled = Boolean(chosen) || (name === "raise" && cannotRaise);
    if (chosen) press(buttons, buttons[choices.indexOf(chosen)]);
    const advice = cannotRaise ? t("Your balance is too small to raise.") : fallback?.byDefault;
    setText(note, chosen ? CHOICES[chosen].chosen : advice);
  }
  return { element, show };
}

/** Gives both figures, so that getting back less than was staked never looks like a win. */
function outcome(part, money) {
  const [staked, paid, held] = [part.staked, part.paid, part.held].map(money.exact);
  const nothing = part.held ? t("In prison") : t("No win");
  const noWin = part.paid ? t("{amount} comes back", { amount: paid }) : nothing;
  const line = isWin(part) ? t("You win {amount}", { amount: paid }) : noWin;
  const note = part.held
    ? t("Staked {amount}, with {held} in prison", { amount: staked, held })
    : t("Staked {amount}", { amount: staked });
  return h(
    "div",
    { class: isWin(part) ? "prompt outcome won" : "prompt outcome" },
    h("p", {}, h("strong", {}, line), h("small", {}, note)),
  );
}

/** Money that moves for some other reason than this round's bets. */
function tellOfOtherMoney(event, { me, money }) {
  const own = (amounts) => shareOf(amounts, me.name);
  const total = (stakes) => money.brief(totalOf(stakes));
  if (event.type === "round_corrected" && own(event.payouts) !== own(event.reversed)) {
    const change = money.signed(own(event.payouts) - own(event.reversed));
    const { round } = event;
    notify(t("A supervisor corrected round {round}. Your balance changes by {change}.", { round, change }), {
      sticky: true,
    });
  } else if (event.type === "table_closed" && own(event.payouts)) {
    const amount = money.brief(own(event.payouts));
    notify(t("The table has closed. Half of your stake in prison is back: {amount}.", { amount }));
  } else if (event.freed?.length || event.forfeited?.length) {
    const [freed, lost] = [event.freed, event.forfeited].map(total);
    if (!event.forfeited?.length) notify(t("From prison, {freed} is freed.", { freed }));
    else if (!event.freed?.length) notify(t("From prison, {lost} is lost.", { lost }));
    else notify(t("From prison, {freed} is freed and {lost} is lost.", { freed, lost }));
  }
}

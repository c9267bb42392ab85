// What the terminal asks or tells the player over the cloth: a choice to make, or how a round ended.

import { Trouble } from "../core/api.js";
import { closeDialogs } from "../core/dialog.js";
import { button, h, press, redraw, setText } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { betName } from "../game/game.js";
import { isWin, shareOf, totalOf } from "./account.js";
import { playsFromWallet } from "./wallet.js";

// For each choice: its button, and what is said once it is made, if it is the default, and if another came too late.
const CHOICES = {
  half: {
    label: () => "Half",
    chosen: "Half comes back.",
    byDefault: "Without a choice: half.",
    tooLate: "That came too late, so half comes back.",
  },
  prison: { label: () => "Prison", chosen: "It goes to prison." },
  call: {
    label: () => "Call",
    chosen: "You have called.",
    byDefault: "Without a choice: call.",
    tooLate: "That came too late, so you call.",
  },
  raise: { label: (cost) => `Raise ${cost}`, chosen: "You have raised." },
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
      throw new Trouble(`A raise costs ${stake}, which is more than your balance. You can call.`);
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
    const advice = cannotRaise ? "Your balance is too small to raise." : fallback?.byDefault;
    setText(note, chosen ? CHOICES[chosen].chosen : advice);
  }
  return { element, show };
}

/** Gives both figures, so that getting back less than was staked never looks like a win. */
function outcome(part, money) {
  const [staked, paid, held] = [part.staked, part.paid, part.held].map(money.exact);
  const noWin = part.paid ? `${paid} comes back` : part.held ? "In prison" : "No win";
  const line = isWin(part) ? `You win ${paid}` : noWin;
  const note = part.held ? `Staked ${staked}, with ${held} in prison` : `Staked ${staked}`;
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
    notify(`A supervisor corrected round ${event.round}. Your balance changes by ${change}.`, {
      sticky: true,
    });
  } else if (event.type === "table_closed" && own(event.payouts)) {
    notify(`The table has closed. Half of your stake in prison is back: ${money.brief(own(event.payouts))}.`);
  } else if (event.freed?.length || event.forfeited?.length) {
    const [freed, lost] = [event.freed, event.forfeited].map(total);
    if (!event.forfeited?.length) notify(`From prison, ${freed} is freed.`);
    else if (!event.freed?.length) notify(`From prison, ${lost} is lost.`);
    else notify(`From prison, ${freed} is freed and ${lost} is lost.`);
  }
}

// Leaving the table. That ends the token; paying the balance out is the platform's part.

import { ask } from "../core/dialog.js";
import { h, redraw } from "../core/dom.js";
import { signOut } from "../core/sign-in.js";
import { playsFromWallet } from "./wallet.js";

const whatStays = ({ balance, at_stake: atStake, in_prison: inPrison }, money, inWallet) =>
  [
    inWallet
      ? "Your balance stays in your wallet."
      : `Your balance of ${money.exact(balance)} stays yours, and the cashier is told that you have left.`,
    atStake > 0 &&
      `${money.exact(atStake)} is still on the table. It plays on, and what it wins joins your balance.`,
    inPrison > 0 && `${money.exact(inPrison)} is in prison, and stays there until a spin decides it.`,
  ].filter(Boolean);

export function askToLeave({ api, link, me, money }, seat) {
  const figures = h("div", { class: "body" });
  // Play goes on behind the dialog, and its figures follow.
  const stopWatching = seat.watch((view, account) => {
    const lines = whatStays(account, money, playsFromWallet({ link }));
    redraw(figures, lines, () => lines.map((line) => h("p", {}, line)));
  });
  seat.changed();
  ask({
    title: "Leave the table?",
    content: figures,
    confirm: "Leave",
    async act() {
      try {
        await api.command("/v1/player-requests", { player: me.name, request: "leave" });
      } catch (error) {
        // If only the first answer was lost, the token has already ended.
        if (!error.unknownToken) throw error;
      }
      link.stop();
      signOut("You have left the table. Thank you for playing.");
    },
  }).addEventListener("close", stopWatching);
}

// Leaving the table. That ends the token; paying the balance out is the platform's part.

import { ask } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { signOut } from "../core/sign-in.js";

export function askToLeave({ api, link, me, money }, { balance, at_stake: atStake, in_prison: inPrison }) {
  ask({
    title: "Leave the table?",
    content: [
      h(
        "p",
        {},
        `Your balance of ${money.exact(balance)} stays yours, and the cashier is told that you have left.`,
      ),
      atStake > 0 &&
        h(
          "p",
          {},
          `${money.exact(atStake)} is still on the table. It plays on, and what it wins joins your balance.`,
        ),
      inPrison > 0 &&
        h("p", {}, `${money.exact(inPrison)} is in prison, and stays there until a spin decides it.`),
    ],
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
  });
}

// Leaving the table. That ends the token; paying the balance out is the platform's part.

import { ask } from "../core/dialog.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/language.js";
import { signOut } from "../core/sign-in.js";
import { playsFromWallet } from "./wallet.js";

const whatStays = ({ balance, at_stake: atStake, in_prison: inPrison }, money, inWallet) =>
  [
    inWallet
      ? t("Your balance stays in your wallet.")
      : t("Your balance of {amount} stays yours, and the cashier is told that you have left.", {
          amount: money.exact(balance),
        }),
    atStake > 0 &&
      t("{amount} is still on the table. It plays on, and what it wins joins your balance.", {
        amount: money.exact(atStake),
      }),
    inPrison > 0 &&
      t("{amount} is in prison, and stays there until a spin decides it.", { amount: money.exact(inPrison) }),
  ].filter(Boolean);

export function askToLeave({ api, link, me, money, tellHostPage }, seat) {
  const figures = h("div", { class: "body" });
  // Play goes on behind the dialog, and its figures follow.
  const stopWatching = seat.watch((view, account) => {
    const lines = whatStays(account, money, playsFromWallet({ link }));
    redraw(figures, lines, () => lines.map((line) => h("p", {}, line)));
  });
  seat.changed();
  ask({
    title: t("Leave the table?"),
    content: figures,
    confirm: t("Leave"),
    async act() {
      try {
        await api.command("/v1/player-requests", { player: me.name, request: "leave" });
      } catch (error) {
        // If only the first answer was lost, the token has already ended.
        if (!error.unknownToken) throw error;
      }
      link.stop();
      await tellHostPage("player_left");
      signOut(t("You have left the table. Thank you for playing."));
    },
  }).addEventListener("close", stopWatching);
}

// The calls that a croupier can make, each offered only while it applies.

import { ask, reasonField } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { croupier } from "../game/game.js";

/**
 * Each call names the round that it was offered in, and `about` adds the spin or the card.
 * The controller refuses it if they have passed, so a late tap cannot reach the next one.
 */
export function callsFor(view, api) {
  const { phase, round } = view;
  const calls = [];

  /** `act` is given `send(route, body)`, and the moment for any dialog. */
  function offer(applies, label, act, { about, ...looks } = {}) {
    const send = (route, body) => api.command(`/v1/table/${route}`, { round, ...about, ...body });
    if (applies) calls.push({ label, about: [round, about], act: (moment) => act(send, moment), ...looks });
  }

  const withReason = (title, note, route, usual) => (send, moment) => {
    const reason = reasonField(usual);
    ask({
      title,
      content: [h("p", {}, note), reason.element],
      confirm: title,
      act: () => send(route, { reason: reason.value() }),
      moment,
    });
  };

  offer(phase === "betting", "No more bets", (send) => send("no-more-bets"), { primary: true });
  croupier.offerCalls(view, { offer, withReason });
  return calls;
}

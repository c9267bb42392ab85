// The calls that a croupier can make, each offered only while it applies.

import { ask, reasonField } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { croupier } from "../game/game.js";

/** Each call names the round that it was offered in, so a late tap cannot reach the next one. */
export function callsFor(view, api) {
  const { phase, round } = view;
  const send = (route, body) => api.command(`/v1/table/${route}`, { round, ...body });
  const calls = [];
  const offer = (applies, label, act, primary = false) => applies && calls.push({ label, act, primary });

  const withReason = (title, note, route, usual) => () => {
    const reason = reasonField(usual);
    ask({
      title,
      content: [h("p", {}, note), reason.element],
      confirm: title,
      act: () => send(route, { reason: reason.value() }),
    });
  };

  offer(phase === "betting", "No more bets", () => send("no-more-bets"), true);
  croupier.offerCalls(view, { offer, send, withReason });
  return calls;
}

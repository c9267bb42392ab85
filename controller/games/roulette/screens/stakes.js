// All the players' chips together, by position. A display is told of no single bet, so it asks.

import { oneAtATime } from "../core/api.js";

const EVERY_MS = 500; // while bets are open

export function followStakes({ api, link }, onChange) {
  const read = oneAtATime(async () => {
    const { round, stakes } = await api.get("/v1/stakes");
    onChange({ round, totals: new Map(Object.entries(stakes)) });
  });
  link.keepFresh(read, ({ type }) => type === "bets_closed");
  setInterval(() => link.live && link.view.phase === "betting" && read().catch(console.warn), EVERY_MS);
}

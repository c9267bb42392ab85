// All the players' chips together, by position.

import { oneAtATime, sleep } from "../core/api.js";
import { totalsOf } from "../parts/chips.js";

const MOST_BETS = 300; // a busier round is shown without chips, and is not asked about again
const PAUSE_MS = 500; // between reads, however fast bets come

export function followStakes({ api, link, wagers }, onChange) {
  let newestRound = 0;
  let crowdedRound = 0;
  const read = oneAtATime(async () => {
    const round = Math.max(newestRound, link.view.round);
    if (round === 0 || round === crowdedRound) return;
    const { bets, next } = await api.get(`/v1/rounds/${round}/bets`, { limit: MOST_BETS });
    if (next !== null) crowdedRound = round;
    const standing = next === null ? bets.filter((bet) => bet.status !== "withdrawn") : [];
    onChange({ round, totals: totalsOf(standing, wagers) });
    await sleep(PAUSE_MS);
  });
  // An event comes just before the view that it leads to.
  link.on("event", ({ type, round }) => type === "round_opened" && (newestRound = round));
  link.keepFresh(read, ({ type }) => type === "bets_accepted" || type === "bet_withdrawn");
}

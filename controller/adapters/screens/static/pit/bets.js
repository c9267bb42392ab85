// A recalled round's bets, and the stakes that it sent to prison or found there.

import { Trouble } from "../core/api.js";
import { button, h, row, table } from "../core/dom.js";
import { refuse } from "../core/notices.js";
import { plain } from "../core/words.js";
import { betName } from "../game/game.js";

const BETS_A_PAGE = 100;
const COLUMNS = ["Player", "Bet", "Outcome", "Staked", "Paid"];
const OUT_OF_PRISON = { freed: "Freed", forfeited: "Lost", half: "Half back at closing" };

/** With a `player`, only theirs. */
export function bets({ api, money, clock }, number, player, { held: prison = [] }) {
  const listing = table(COLUMNS, [], { class: "figures bets", hidden: true });
  const nobody = `${player ? "They placed no" : "Nobody placed a"} ${prison.length ? "new " : ""}bet.`;
  const none = h("p", { class: "quiet", hidden: true }, nobody);
  const more = button("More bets", load, { hidden: true });
  const time = (stamp) => stamp && h("small", {}, "at ", h("time", {}, clock.exactTime(stamp)));
  const cells = (bet) => [
    h("bdi", {}, bet.player),
    [betName(bet.on), time(bet.accepted_at)],
    [outcomeOf(bet), time(bet.withdrawn_at)],
    money.exact(bet.amount),
    bet.payout === null ? "" : money.exact(bet.payout),
  ];
  let after = 0;
  async function load() {
    more.disabled = true;
    await readPage().catch((error) => {
      if (!(error instanceof Trouble)) throw error;
      refuse(error.message);
    });
    more.hidden = after === null;
    more.disabled = false;
  }
  async function readPage() {
    const page = await api.get(`/v1/rounds/${number}/bets`, { player, after, limit: BETS_A_PAGE, times: true });
    listing.tBodies[0].append(...page.bets.map(cells).map(row));
    listing.hidden = !listing.tBodies[0].rows.length;
    none.hidden = !listing.hidden;
    after = page.next;
  }
  load();
  return [listing, none, more];
}

function outcomeOf({ status, choice }) {
  if (choice === "prison" && status in OUT_OF_PRISON) return `Prison, then ${OUT_OF_PRISON[status].toLowerCase()}`;
  return plain(status) + (choice && !status.endsWith(choice) ? ` (${choice})` : "");
}

/** `recall` is given the number of another round that is pressed. */
export function prisonStakes({ money }, number, { held: prison = [], held_count: count }, recall) {
  if (!prison.length) return null;
  const named = (round) => (round === number ? "this round" : `round ${round}`);
  const cells = (stake) => [
    h("bdi", {}, stake.player),
    [betName(stake.on), h("small", {}, `from ${named(stake.round)}`)],
    stake.ended_in
      ? [
          OUT_OF_PRISON[stake.status],
          h("small", {}, `${stake.status === "half" ? "after" : "in"} ${named(stake.ended_in)}`),
        ]
      : "Still in prison",
    money.exact(stake.amount),
    stake.payout === null ? "" : money.exact(stake.payout),
  ];
  const others = new Set(prison.flatMap((stake) => [stake.round, stake.ended_in]));
  const links = [...others]
    .filter((round) => round && round !== number)
    .map((round) => button(`Round ${round}`, () => recall(round)));
  return [
    h("h3", {}, "Prison"),
    table(COLUMNS, prison.map(cells), { class: "figures bets prison" }),
    count > prison.length && h("p", { class: "quiet" }, `${prison.length} of ${count}. Find a player for theirs.`),
    links.length > 0 && h("div", { class: "shortcuts", "data-harmless": true }, links),
  ];
}

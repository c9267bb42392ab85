// One round in full: its result, its bets, what happened, and what the sensors saw.

import { Trouble } from "../core/api.js";
import { button, facts, h, row, table } from "../core/dom.js";
import { refuse } from "../core/notices.js";
import { capital, plain } from "../core/words.js";
import { betName, resultBadge, resultName } from "../game/game.js";
import { correct } from "./correction.js";
import { disputeButton } from "./dispute.js";
import { describe } from "./events.js";

const BETS_A_PAGE = 100;
const SHORT_VALUE = 24; // characters; anything longer is folded away

/** With a `player`, only their bets are listed. */
export function recall(session, round, player) {
  const settled = round.events.find(({ type }) => type === "round_settled");
  const { money, clock } = session;
  return [
    h(
      "header",
      {},
      round.result && resultBadge(round.result),
      h(
        "h2",
        {},
        `Round ${round.round}`,
        h("small", {}, round.result ? capital(resultName(round.result)) : "No result"),
      ),
      round.corrected && h("span", { class: "tag" }, "Corrected"),
      h(
        "div",
        {},
        disputeButton(session, round.round),
        round.status !== "open" && button("Correct", () => correct(session, round)),
      ),
    ),
    facts([
      ["Status", capital(round.status)],
      ["Opened", clock.full(round.opened_at)],
      ["Croupier", round.croupier ?? "Nobody signed in"],
      settled && [player ? "All staked" : "Staked", money.exact(settled.staked)],
      settled && [round.corrected ? "First paid" : player ? "All paid" : "Paid", money.exact(settled.paid)],
    ]),
    h("h3", {}, player ? ["Bets of ", h("bdi", {}, player)] : "Bets"),
    bets(session, round.round, player),
    h(
      "div",
      { class: "columns" },
      h(
        "section",
        {},
        h("h3", {}, "What happened"),
        h(
          "ol",
          { class: "timeline" },
          round.events.map((event) =>
            h("li", {}, h("time", {}, clock.exactTime(event.at)), h("span", {}, describe(event))),
          ),
        ),
      ),
      h("section", { class: "evidence" }, h("h3", {}, "Sensor evidence"), evidenceOf(round.events, clock)),
    ),
  ];
}

function bets({ api, money }, number, player) {
  const listing = table(["Player", "Bet", "Outcome", "Staked", "Paid"], [], { class: "figures bets" });
  const none = h("p", { class: "quiet", hidden: true }, player ? "They did not bet." : "Nobody bet.");
  const more = button("More bets", load, { hidden: true });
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
    const page = await api.get(`/v1/rounds/${number}/bets`, { player, after, limit: BETS_A_PAGE });
    const cells = (bet) => [
      h("bdi", {}, bet.player),
      betName(bet.on),
      plain(bet.status) + (bet.choice && bet.choice !== bet.status ? ` (${bet.choice})` : ""),
      money.exact(bet.amount),
      bet.payout === null ? "" : money.exact(bet.payout),
    ];
    listing.tBodies[0].append(...page.bets.map(cells).map(row));
    listing.hidden = !listing.tBodies[0].rows.length;
    none.hidden = !listing.hidden;
    after = page.next;
  }
  load();
  return [listing, none, more];
}

/** Each driver keeps evidence of its own kind, so this shows whatever fields there are. */
function evidenceOf(events, clock) {
  const witnessed = events.filter(({ evidence }) => evidence && Object.keys(evidence).length);
  if (!witnessed.length) return h("p", { class: "quiet" }, "None beyond the events themselves.");
  const asText = (value) =>
    Array.isArray(value)
      ? value.map(asText).join("\n")
      : typeof value === "string"
        ? value
        : JSON.stringify(value);
  return witnessed.map(({ type, at, evidence }) => {
    const fields = Object.entries(evidence).map(([key, value]) => [plain(key), asText(value)]);
    const isShort = ([, text]) => text.length <= SHORT_VALUE;
    return [
      h("h4", {}, `${plain(type)}, ${clock.time(at)}`),
      facts(fields.filter(isShort)),
      fields
        .filter((field) => !isShort(field))
        .map(([name, text]) => h("details", {}, h("summary", {}, name), h("pre", {}, text))),
    ];
  });
}

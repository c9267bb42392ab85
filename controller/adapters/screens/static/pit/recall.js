// One round in full: its result, its bets, what happened, and what the sensors saw.

import { button, facts, h } from "../core/dom.js";
import { capital, plain } from "../core/words.js";
import { resultBadge, resultName } from "../game/game.js";
import { bets, prisonStakes } from "./bets.js";
import { hasClips } from "./clip.js";
import { correct } from "./correction.js";
import { disputeButton } from "./dispute.js";
import { eventLine, isFilmed, watch } from "./watch.js";

const SHORT_VALUE = 24; // characters; anything longer is folded away

/** With a `player`, only their bets and money are shown. `choose` recalls another round. */
export function recall(session, round, player, choose) {
  const { clock } = session;
  const closed = round.events.find(({ type }) => type === "bets_closed");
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
        hasClips(session) && button("Watch", () => watch(session, round)),
        disputeButton(session, round.round),
        round.status !== "open" && button("Correct", () => correct(session, round)),
      ),
    ),
    facts([
      ["Status", capital(round.status)],
      ["Opened", clock.full(round.opened_at)],
      closed && ["Bets closed", clock.exactTime(closed.at)],
      ["Croupier", round.croupier ?? "Nobody signed in"],
      ...sums(session, round, player),
    ]),
    h("h3", {}, player ? ["Bets of ", h("bdi", {}, player)] : "Bets"),
    bets(session, round.round, player, round.money),
    prisonStakes(session, round.round, round.money, choose),
    h(
      "div",
      { class: "columns" },
      h(
        "section",
        {},
        h("h3", {}, "What happened"),
        timeline(session, round),
      ),
      h("section", { class: "evidence" }, h("h3", {}, "Sensor evidence"), evidenceOf(round.events, clock)),
    ),
  ];
}

/** At a table with a camera, a press on an event shows that moment. */
function timeline(session, round) {
  const entry = (event) => {
    const line = eventLine(session, event);
    return hasClips(session) && isFilmed(event) ? button(line, () => watch(session, round, event)) : line;
  };
  return h(
    "ol",
    { class: "timeline moments", "data-harmless": true },
    round.events.map((event) => h("li", {}, entry(event))),
  );
}

/** What the round staked and paid, as it stands now. */
function sums({ money }, round, player) {
  if (round.status === "open") return [];
  const { staked, paid, paid_later: later, freed } = round.money;
  const first = round.events.find(({ type }) => type === "round_settled" || type === "round_void");
  const payment = [
    money.exact(paid + freed),
    freed > 0 && h("small", {}, `${money.exact(freed)} of it out of prison`),
    later > 0 && h("small", {}, `and ${money.exact(later)} later, out of prison`),
  ];
  return [
    [player ? "They staked" : "Staked", money.exact(staked)],
    [player ? "Paid to them" : round.corrected ? "Paid now" : "Paid", payment],
    round.corrected && !player && ["First paid on bets", money.exact(first.paid)],
  ];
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

// The list of rounds, found by number, player or time, and the one that is being recalled.

import { oneAtATime } from "../core/api.js";
import { button, h, redraw } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { outcomeBadge } from "../parts/results.js";
import { lookUp, unknownName } from "./names.js";
import { hasMoney, holdings } from "./player.js";
import { recall } from "./recall.js";
import { field, nameField, pager, searchAgain, searchForm, timeField } from "./search.js";

const PAGE = 30;
const PLAYERS_PAGE = 10; // each of these rounds takes a request of its own
const CHANGES = "round_opened bets_closed round_settled round_void round_corrected table_closed".split(" ");

export function rounds(session) {
  const { api, link, money, clock } = session;
  const list = h("ol", { class: "round-list", "data-harmless": true });
  const whose = h("div", { class: "holdings" });
  const detail = h("article", { class: "recall" });
  let wanted = { player: null, place: {} };
  let page = { rounds: [], player: null };
  let shown = null;
  let asked = 0; // asking again reads the bets again, though the round itself is unchanged
  let chosen = null; // until one is, the page's own first choice is shown

  const moneyIn = ({ round, status }, player) =>
    status === "open" ? {} : api.get(`/v1/rounds/${round}/money`, { player });

  const readList = oneAtATime(async () => {
    const { player, place } = wanted;
    const found = await readPage(api, player, place);
    if (player) for (const round of found.rounds) round.money = await moneyIn(round, player);
    const account = player && (await api.get(`/v1/players/${encodeURIComponent(player)}`));
    const inDoubt = player && !found.rounds.length && !hasMoney(account);
    const name = inDoubt && (await lookUp(api, player, "players"));
    const unknown = name && !name.known;
    page = { ...found, player, unknown };
    paging.shows(found);
    redraw(whose, [account, name], () =>
      unknown
        ? unknownName(name, (right) => searchAgain(form, "player", right))
        : account && holdings(account, session),
    );
    drawList();
    await readDetail();
  });
  const readDetail = oneAtATime(async () => {
    const { player } = page;
    const number = chosen ?? page.firstChoice ?? null;
    const round = number && (await api.get(`/v1/rounds/${number}`));
    if (round) round.money = await moneyIn(round, player);
    shown = number;
    redraw(detail, [round, player, asked], () =>
      round
        ? recall(session, round, player, choose)
        : h("p", { class: "quiet" }, "No finished round is listed."),
    );
    drawList();
  });
  const choose = (number) =>
    attempt(async () => {
      chosen = number;
      asked += 1;
      await readDetail().finally(() => (chosen = shown));
      detail.scrollIntoView({ block: "nearest" });
    });
  async function turnTo(place) {
    wanted = { ...wanted, place };
    if (!place.before && !place.after) chosen = null;
    await attempt(readList);
    // Not scrollIntoView, which on a phone would move the whole page.
    const pressed = list.querySelector("[aria-pressed=true]");
    list.scrollTop = pressed ? pressed.offsetTop - (list.clientHeight - pressed.offsetHeight) / 2 : 0;
  }
  const paging = pager(turnTo);

  function drawList() {
    redraw(list, [page, shown], () =>
      page.rounds.length ? page.rounds.map(entry) : !page.unknown && h("li", { class: "quiet" }, whyNone(page)),
    );
  }
  const theirs = ({ staked, paid, paid_later: later }) =>
    `Staked ${money.brief(staked)}, paid ${money.brief(paid + later)}`;
  const entry = (round) =>
    h(
      "li",
      {},
      button(
        [
          h(
            "span",
            {},
            `Round ${round.round}`,
            h("small", {}, clock.dayAndTime(round.opened_at), round.corrected && " · corrected"),
            round.money && round.status !== "open" && h("small", {}, theirs(round.money)),
          ),
          outcomeBadge(round),
        ],
        () => choose(round.round),
        { "aria-pressed": String(round.round === shown), "data-round": round.round },
      ),
    );

  // Someone who has begun to read a round keeps it, whatever the table plays next.
  for (const touch of ["pointerdown", "keydown", "wheel"])
    detail.addEventListener(touch, () => (chosen ??= shown), { passive: true });
  link.keepFresh(readList, ({ type }) => CHANGES.includes(type));

  const fields = [
    nameField("Player", "player"),
    timeField("Around", "at", clock),
    field(
      "Round number",
      h("input", { name: "number", type: "number", min: 1, max: Number.MAX_SAFE_INTEGER }),
    ),
  ];
  const form = searchForm(fields, async ({ player, at, number }) => {
    wanted = { ...wanted, player };
    await turnTo({ at: clock.endOf(at) });
    if (number) await choose(Number(number));
  });
  const finder = h("div", { class: "finder" }, whose, list, paging.element);
  return { element: h("div", { class: "rounds" }, form, finder, detail), recall: choose };
}

/**
 * A place is the rounds `before` one, `after` one, on both sides of a time `at`, or else the newest.
 * Gives those `rounds`, newest first, the one to show first, and the `earlier` and `later` places.
 */
async function readPage(api, player, { before, after, at }) {
  const limit = (player ? PLAYERS_PAGE : PAGE) / (at ? 2 : 1);
  const read = (from) => api.get("/v1/rounds", { player, at, limit, ...from });
  const older = after ? { rounds: [], next: after + 1 } : await read({ before });
  const newer = after || at ? await read({ after: after ?? 0 }) : { rounds: [], next: before - 1 };
  const rounds = [...newer.rounds.toReversed(), ...older.rounds];
  const first = at ? (older.rounds[0] ?? newer.rounds[0]) : rounds.find(({ status }) => status !== "open");
  return {
    rounds,
    firstChoice: first?.round,
    earlier: older.next ? { before: older.next } : null,
    later: newer.next ? { after: newer.next } : null,
  };
}

function whyNone({ player, earlier, later }) {
  if (!player) return "No round has been played.";
  if (!earlier && !later) return "They have placed no bet.";
  return `No bet of theirs is in these rounds. Press ${earlier ? "Earlier" : "Later"} to look further.`;
}

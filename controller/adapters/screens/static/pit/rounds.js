// The list of rounds, found by number, player or time, and the one that is being recalled.

import { oneAtATime } from "../core/api.js";
import { button, h, redraw } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { outcomeBadge } from "../parts/results.js";
import { holdings, moneyIn } from "./player.js";
import { recall } from "./recall.js";
import { field, nameField, pager, searchForm, timeField } from "./search.js";

const PAGE = 30;
const PLAYERS_PAGE = 10; // each of these rounds takes a request of its own
const CHANGES = ["round_opened", "round_settled", "round_void", "round_corrected"];

export function rounds(session) {
  const { api, link, money, clock } = session;
  const list = h("ol", { class: "round-list", "data-harmless": true });
  const whose = h("div", { class: "holdings" });
  const detail = h("article", { class: "recall" });
  let wanted = { player: null, at: null };
  let page = { rounds: [], player: null };
  let before = null; // null for the newest page
  let shown = null;
  let asked = 0; // asking again reads the bets again, though the round itself is unchanged
  let chosen = null; // until one is, the list's last finished round is shown

  const readList = oneAtATime(async () => {
    const [{ player, at }, cursor] = [wanted, before];
    const found = await api.get("/v1/rounds", {
      player,
      at,
      before: cursor,
      limit: player ? PLAYERS_PAGE : PAGE,
    });
    if (player) for (const round of found.rounds) round.money = await moneyIn(api, round.round, player);
    const account = player && (await api.get(`/v1/players/${encodeURIComponent(player)}`));
    page = { ...found, player };
    paging.shows(cursor, page.next);
    redraw(whose, account, () => account && holdings(account, session));
    drawList();
    await readDetail();
  });
  const readDetail = oneAtATime(async () => {
    const { player } = page;
    const number = chosen ?? page.rounds.find(({ status }) => status !== "open")?.round ?? null;
    const round = number && (await api.get(`/v1/rounds/${number}`));
    shown = number;
    redraw(detail, [round, player, asked], () =>
      round ? recall(session, round, player) : h("p", { class: "quiet" }, "No finished round is listed."),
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
  function turnTo(cursor) {
    before = cursor;
    if (cursor === null) chosen = null;
    return attempt(readList);
  }
  const paging = pager(turnTo);

  function drawList() {
    redraw(list, [page, shown], () =>
      page.rounds.length ? page.rounds.map(entry) : h("li", { class: "quiet" }, whyNone(page)),
    );
  }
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
            round.money &&
              h(
                "small",
                {},
                `Staked ${money.brief(round.money.staked)}, paid ${money.brief(round.money.paid)}`,
              ),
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
    wanted = { player, at: clock.endOf(at) };
    await turnTo(null);
    if (number) await choose(Number(number));
  });
  const finder = h("div", { class: "finder" }, whose, list, paging.element);
  return { element: h("div", { class: "rounds" }, form, finder, detail), recall: choose };
}

function whyNone({ player, next }) {
  if (!player) return "No round had opened by then.";
  if (next) return "No bet of theirs is in these rounds. Press Earlier to look further back.";
  return "No bet of theirs was found. A name must match exactly, capitals too.";
}

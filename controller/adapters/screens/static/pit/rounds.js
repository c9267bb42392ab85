// The list of rounds, and the one that is being recalled.

import { oneAtATime } from "../core/api.js";
import { button, h, redraw } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { timeOf } from "../core/words.js";
import { outcomeBadge } from "../parts/results.js";
import { recall } from "./recall.js";

const PAGE = 30;
const CHANGES = ["round_opened", "round_settled", "round_void", "round_corrected"];

export function rounds(session) {
  const { api, link } = session;
  const list = h("ol", { class: "round-list" });
  const detail = h(
    "article",
    { class: "recall" },
    h("p", { class: "quiet" }, "No round has finished yet. Choose any round to recall it."),
  );
  let page = { rounds: [], next: null };
  let before = null; // null for the newest page
  let shown = null;
  let asked = 0; // asking again reads the bets again, though the round itself is unchanged
  let chosen = null; // until one is, the last finished round is shown

  const readList = oneAtATime(async () => {
    page = await api.get("/v1/rounds", { limit: PAGE, before });
    drawList();
    await readDetail();
  });
  const readDetail = oneAtATime(async () => {
    const number = chosen ?? page.rounds.find(({ status }) => status !== "open")?.round;
    if (number === undefined) return;
    const round = await api.get(`/v1/rounds/${number}`);
    shown = number;
    redraw(detail, [round, asked], () => recall(session, round));
    drawList();
  });
  const choose = (number) =>
    attempt(async () => {
      chosen = number;
      asked += 1;
      await readDetail().finally(() => (chosen = shown));
    });
  const turnTo = (start) => {
    before = start;
    if (start === null) chosen = null;
    attempt(readList);
  };
  const newest = button("Newest", () => turnTo(null));
  const earlier = button("Earlier", () => turnTo(page.next));

  function drawList() {
    earlier.disabled = page.next === null;
    redraw(list, [page.rounds, shown], () =>
      page.rounds.map((round) =>
        h(
          "li",
          {},
          button(
            [
              h(
                "span",
                {},
                `Round ${round.round}`,
                h("small", {}, timeOf(round.opened_at), round.corrected && " · corrected"),
              ),
              outcomeBadge(round),
            ],
            () => choose(round.round),
            { "aria-pressed": String(round.round === shown), "data-round": round.round },
          ),
        ),
      ),
    );
  }

  // Someone who has begun to read a round keeps it, whatever the table plays next.
  for (const touch of ["pointerdown", "keydown", "wheel"])
    detail.addEventListener(touch, () => (chosen ??= shown), { passive: true });
  link.keepFresh(readList, ({ type }) => CHANGES.includes(type));

  const number = h("input", {
    type: "number",
    min: 1,
    required: true,
    placeholder: "Round",
    "aria-label": "Round number",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    choose(number.valueAsNumber);
  };
  const finder = h(
    "div",
    { class: "finder", "data-harmless": true },
    h("form", { onsubmit }, number, h("button", {}, "Recall")),
    list,
    h("div", { class: "paging" }, newest, earlier),
  );
  return h("div", { class: "rounds" }, finder, detail);
}

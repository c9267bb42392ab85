// Every act of staff and every fault, from the journal: the whole log, and its latest entries.

import { oneAtATime, sleep } from "../core/api.js";
import { button, h, redraw, table } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { describe, whatHappened } from "./events.js";
import { lookUp, unknownName } from "./names.js";
import { field, nameField, pager, searchAgain, searchForm, timeField } from "./search.js";

const KINDS = {
  fault: "Faults",
  incident: "Incidents",
  void: "Voids",
  correction: "Corrections",
  table: "Opening and closing",
  duty: "Duty",
  call: "Routine calls",
  request: "Players' requests",
};
const PAGE = 50;
const LATEST = 12;
const PAUSE_MS = 300; // between reads, however fast events come
const NEVER_LOGGED =
  "bets_accepted bet_withdrawn bet_blocked decided bought_in cashed_out token_issued".split(" ");

function keepFresh(link, read) {
  const paced = oneAtATime(() => read().finally(() => sleep(PAUSE_MS)));
  link.keepFresh(paced, ({ type }) => !NEVER_LOGGED.includes(type));
}

/** `recall` is given the round of an entry that is pressed. The page reads only while it is on show. */
export function log({ api, link, clock }, recall) {
  const entries = h("div", { class: "entries", "data-harmless": true });
  let wanted = {};
  let place = {}; // the record `before` which the page starts, and the `later` place that led to it
  const read = oneAtATime(async () => {
    if (element.hidden) return;
    const [filter, here] = [wanted, place];
    const page = await api.get("/v1/log", { ...filter, before: here.before, limit: PAGE });
    const name = !page.entries.length && filter.by && (await lookUp(api, filter.by, "log"));
    paging.shows({ later: here.later, earlier: page.next && { before: page.next, later: here } });
    redraw(entries, [page.entries, name, filter], () =>
      page.entries.length
        ? table(["When", "Who", "What and why", "Round"], page.entries.map(cells))
        : whyNone(filter, name),
    );
  });
  function whyNone({ since, until }, name) {
    if (name && !name.known) return unknownName(name, (right) => searchAgain(form, "by", right));
    const backwards = since && until && since >= until;
    return h("p", { class: "quiet" }, backwards ? "“From” comes after “Until”." : "Nothing in the log matches.");
  }
  const cells = ({ event }) => [
    h("time", {}, clock.full(event.at)),
    h("bdi", {}, event.by ?? "The table"),
    whatHappened(event),
    event.round > 0 &&
      button(event.round, () => recall(event.round), { "aria-label": `Round ${event.round}` }),
  ];
  function turnTo(another) {
    place = another;
    attempt(read).then(() => entries.scrollTo(0, 0));
  }
  const paging = pager(turnTo);
  const options = Object.entries({ "": "Everything", ...KINDS }).map(([value, name]) =>
    h("option", { value }, name),
  );
  const fields = [
    field("Kind", h("select", { name: "kind" }, options)),
    nameField("Person", "by"),
    timeField("From", "since", clock),
    timeField("Until", "until", clock),
  ];
  const form = searchForm(fields, (values) => {
    wanted = { ...values, since: clock.startOf(values.since), until: clock.endOf(values.until) };
    turnTo({});
  });
  const element = h("div", { class: "log", hidden: true }, form, entries, paging.element);
  keepFresh(link, read);
  return { element, onShow: () => attempt(read) };
}

export function activity({ api, link, clock }) {
  const list = h("ol", { class: "timeline" });
  const kind = Object.keys(KINDS).filter((each) => each !== "call");
  keepFresh(link, async () => {
    const { entries } = await api.get("/v1/log", { kind, limit: LATEST });
    redraw(list, entries, () =>
      entries.map(({ event }) =>
        h("li", {}, h("time", {}, clock.time(event.at)), h("span", {}, describe(event))),
      ),
    );
  });
  return h("section", { class: "panel activity" }, h("h3", {}, "Latest in the log"), list);
}

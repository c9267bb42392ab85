// A round that a restart voids with no bets down gives way to the next at once, before any screen is back.

import { oneAtATime } from "../core/api.js";
import { h, setText } from "../core/dom.js";
import { t } from "../core/language.js";

const UNSEEN = {
  restart: (round) =>
    t("The controller restarted, so round {round} is void. This is a new round.", { round }),
  shutdown: (round) =>
    t("The controller was stopped, so round {round} is void. This is a new round.", { round }),
};

/** A warning that says so, for as long as that next round has no result. */
export function unseenVoid({ api, link }) {
  const element = h("p", { class: "warning unseen-void", hidden: true });
  let voided = null; // the `round_void` event of the round before
  let opened = 0; // an event comes just before the view that it leads to
  const show = ({ round, result, void_reason: voidToo }) =>
    (element.hidden = voided?.round !== round - 1 || Boolean(result || voidToo));
  const read = oneAtATime(async () => {
    const before = Math.max(opened, link.view.round) - 1;
    if (before < 1) return;
    const { status, events } = await api.get(`/v1/rounds/${before}`);
    voided =
      status === "void" &&
      events.find(({ type, reason, by }) => type === "round_void" && !by && reason in UNSEEN);
    if (voided) setText(element, UNSEEN[voided.reason](before));
    show(link.view);
  });
  link.on("event", ({ type, round }) => type === "round_opened" && (opened = round));
  link.keepFresh(read, ({ type }) => type === "round_opened");
  link.watch(show);
  return element;
}

// The croupier's screen: one line that says what to do, and only the buttons that apply.

import { h, redraw, setText } from "../core/dom.js";
import { attempt, endNoticesWith, notify, whileSame } from "../core/notices.js";
import { croupier } from "../game/game.js";
import { headline } from "../parts/headline.js";
import { offerRow } from "../parts/offers.js";
import { recentResults } from "../parts/results.js";
import { unseenVoid } from "../parts/unseen-void.js";
import { callsFor } from "./calls.js";
import { instruction, warnings } from "./instruction.js";
import { sounds } from "./sound.js";

// These warn of tampering. They are about no step of the game, so the next one does not end them.
const TAMPERING = ["shoe_key", "shoe_setting", "shoe_started", "head_started", "software_changed"];

export const whenLost = {
  line: "No connection: stop dealing",
  detail: "Leave everything on the table as it is, and call the supervisor. This screen catches up by itself.",
};

export function build(session) {
  const { api, link, me, justSignedIn, menu } = session;
  const takeOver = () => api.command("/v1/table/sign-in");
  // A reload is no change of croupier: someone else may have taken over since this tab signed in.
  if (justSignedIn && link.view.croupier !== me.name)
    attempt(takeOver, (message) =>
      notify(`You may not be on duty yet. ${message}`, {
        sticky: true,
        lasts: (view) => view.croupier !== me.name,
      }),
    );
  menu.prepend(sounds(link));

  const offers = (view) =>
    view.croupier === me.name
      ? callsFor(view, api)
      : [{ label: "Take over", about: view.croupier, act: takeOver, hold: view.croupier !== null }];
  const buttons = offerRow(link, { class: "calls" }, offers, croupier.whatPassed);
  const notes = h("div", { class: "notes" });
  const duty = h("p", { class: "duty" });
  link.watch((view) => {
    const other = `${view.croupier ?? "Nobody"} is on duty`;
    const onDuty = view.croupier === me.name;
    const lines = [...(onDuty ? [] : [`${other}. Take over to make calls.`]), ...warnings(view)];
    redraw(notes, lines, () => lines.map((text) => h("p", { class: "warning" }, text)));
    setText(duty, onDuty ? "You are on duty" : "You are not on duty");
  });
  showNotices(link);
  return [
    h(
      "div",
      { class: "felt stage" },
      h("div", { class: "warnings", role: "status" }, unseenVoid(session), notes),
      headline(link, instruction),
      croupier.stage(session),
      buttons,
    ),
    h("footer", {}, recentResults(link), duty),
  ];
}

/** A notice that outlived its step could contradict the next instruction. */
function showNotices(link) {
  const step = (view) => [view.round, instruction(view), croupier.progress?.(view)];
  endNoticesWith(step);
  link.on("event", (event) => {
    if (event.code === "hand_held") return; // the headline gives its cause
    const remark = event.type === "notice" ? event.message : croupier.remarkOn?.(event, link.view);
    if (!remark) return;
    const inStep = TAMPERING.includes(event.code) ? () => true : whileSame(step);
    const saidAnyway = (view) => [instruction(view).detail, ...warnings(view)].join().includes(remark);
    notify(remark, { lasts: (view) => inStep(view) && !saidAnyway(view) });
  });
}

/** Later rounds must not be journalled in the name of someone who has gone. */
export async function beforeSignOut(api) {
  try {
    await api.command("/v1/table/sign-out");
  } catch (error) {
    if (error.code !== "not_on_duty" && !error.unknownToken) throw error;
  }
}

// The pit's screen: the table's state and its controls, beside recall, the log, reports and the game's own pages.

import { button, h, press } from "../core/dom.js";
import { pit } from "../game/game.js";
import { controls } from "./controls.js";
import { activity, log } from "./log.js";
import { report } from "./report.js";
import { rounds } from "./rounds.js";
import { statements } from "./statements.js";
import { alarmOverDialogs, devices, state } from "./status.js";

export function build(session) {
  const { link } = session;
  const past = rounds(session);
  const recall = (number) => (turnTo(pages[0]), past.recall(number));
  // Each has a `name` and an `element`, and may have an `onShow` and an `alarm`.
  const pages = [
    { name: "Rounds", ...past },
    { name: "Log", ...log(session, recall) },
    { name: "Reports", ...report(session, recall) },
    ...pit.pages(session),
  ];
  const tabs = pages.map((page) => button(page.name, () => turnTo(page)));
  function turnTo(chosen) {
    for (const page of pages) page.element.hidden = page !== chosen;
    press(tabs, tabs[pages.indexOf(chosen)]);
    chosen.onShow?.();
  }
  turnTo(pages[0]);
  const now = h("section", { class: "panel" }, state(link), statements(session), controls(session));
  alarmOverDialogs(link); // after the controls, whose dialogs close themselves
  return [
    h(
      "aside",
      {},
      now,
      pages.map(({ alarm }) => alarm),
      devices(link),
      activity(session),
    ),
    h(
      "section",
      { class: "panel records" },
      h("nav", { class: "tabs", "data-harmless": true }, tabs),
      pages.map(({ element }) => element),
    ),
  ];
}

// The pit's screen: the table's state and its controls, beside recall, the log, reports and the game's own pages.

import { button, h, press } from "../core/dom.js";
import { pit } from "../game/game.js";
import { alerts } from "../parts/alerts.js";
import { alertFor } from "../parts/needs.js";
import { clockFor } from "./clock.js";
import { controls } from "./controls.js";
import { activity, log } from "./log.js";
import { report } from "./report.js";
import { rounds } from "./rounds.js";
import { statements } from "./statements.js";
import { devices, state } from "./status.js";
import { disputeClip } from "./watch.js";

export function build(given) {
  const session = { ...given, clock: clockFor(given.me.timezone) };
  const { link, menu } = session;
  const bar = alerts();
  menu.prepend(bar.toggle);

  const present = [state, statements, controls, disputeClip].map((part) => part(session));
  const now = h("section", { class: "panel now" }, present);
  const [raiseLost, raiseState] = [bar.source(), bar.source()];
  const show = () => now.scrollIntoView();
  link.on("state", (connection) => raiseLost(connection === "lost" && { line: "No connection" }));
  // After the controls, whose dialogs close themselves.
  link.watch((view) => {
    const alert = alertFor(view, pit);
    raiseState(alert && { ...alert, show });
  });

  const past = rounds(session);
  const recall = (number) => (turnTo(pages[0]), past.recall(number));
  // Each has a `name` and an `element`, and may have an `onShow`.
  const pages = [
    { name: "Rounds", ...past },
    { name: "Log", ...log(session, recall) },
    { name: "Reports", ...report(session, recall) },
    ...pit.pages.map(gamesPage),
  ];
  function gamesPage({ name, build }) {
    const raise = bar.source();
    const show = () => (turnTo(page), records.scrollIntoView());
    const page = { name, element: build(session, (alert) => raise(alert && { ...alert, show })) };
    return page;
  }
  const tabs = pages.map((page) => button(page.name, () => turnTo(page)));
  function turnTo(chosen) {
    for (const page of pages) page.element.hidden = page !== chosen;
    press(tabs, tabs[pages.indexOf(chosen)]);
    chosen.onShow?.();
  }
  turnTo(pages[0]);
  const records = h(
    "section",
    { class: "panel records" },
    h("nav", { class: "tabs", "data-harmless": true }, tabs),
    pages.map(({ element }) => element),
  );
  return [bar.element, h("aside", {}, now, devices(session), activity(session)), records];
}

// The pit's screen: the table's state and its controls, beside recall and the wheel's health.

import { button, h, press } from "../core/dom.js";
import { controls } from "./controls.js";
import { rounds } from "./rounds.js";
import { activity, devices, state } from "./status.js";
import { wheelHealth } from "./wheel-health.js";

export function build(session) {
  const { link } = session;
  const health = link.view.game === "roulette" ? wheelHealth(session) : null;
  const pages = { Rounds: rounds(session), ...(health && { "Wheel health": health.element }) };
  const tabs = Object.keys(pages).map((name) => button(name, () => turnTo(name)));
  function turnTo(chosen) {
    for (const [name, page] of Object.entries(pages)) page.hidden = name !== chosen;
    press(tabs, tabs[Object.keys(pages).indexOf(chosen)]);
  }
  turnTo("Rounds");
  return [
    h(
      "aside",
      {},
      h("section", { class: "panel" }, state(link), controls(session)),
      health?.alarm,
      devices(link),
      activity(link),
    ),
    h("section", { class: "panel records" }, h("nav", { class: "tabs" }, tabs), Object.values(pages)),
  ];
}

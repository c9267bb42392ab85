// The pit's screen: the table's state and its controls, beside recall and the game's own pages.

import { button, h, press } from "../core/dom.js";
import { pit } from "../game/game.js";
import { controls } from "./controls.js";
import { rounds } from "./rounds.js";
import { activity, devices, state } from "./status.js";

export function build(session) {
  const { link } = session;
  const own = pit.pages(session);
  const pages = {
    Rounds: rounds(session),
    ...Object.fromEntries(own.map(({ name, element }) => [name, element])),
  };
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
      own.map(({ alarm }) => alarm),
      devices(link),
      activity(link),
    ),
    h(
      "section",
      { class: "panel records" },
      h("nav", { class: "tabs", "data-harmless": true }, tabs),
      Object.values(pages),
    ),
  ];
}

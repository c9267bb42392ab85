// The display: the table as everyone round it sees it. It shows no player's name.

import { facts, h } from "../core/dom.js";
import { announcement } from "../core/words.js";
import { chipSet } from "../parts/chips.js";
import { headline } from "../parts/headline.js";
import { Layout } from "../parts/layout.js";
import { limitFacts } from "../parts/limits.js";
import { hand, redDogPays, spreadTrack } from "../parts/red-dog.js";
import { recentResults } from "../parts/results.js";
import { wheel } from "../parts/wheel.js";
import { followStakes } from "./stakes.js";

const plaque = (name, title, content) =>
  h("section", { class: `plaque ${name}` }, h("h3", {}, title), content);

export function build(session) {
  const { link, money } = session;
  const shared = [
    headline(link, announcement),
    plaque("history", "Recent results", recentResults(link)),
    h("section", { class: "plaque limits", "aria-label": "Limits" }, facts(limitFacts(link.view, money))),
  ];
  if (link.view.game === "roulette")
    return h("div", { class: "felt roulette" }, wheel(link), shared, layout(session));
  return h(
    "div",
    { class: "felt red-dog" },
    shared,
    hand(link),
    spreadTrack(link),
    plaque("pays", "Pay table", facts(redDogPays(link.view.rules.pays))),
  );
}

function layout(session) {
  const { link, money } = session;
  const drawing = new Layout(link.view.rules.wheel, chipSet(link.view, money));
  let stakes = { round: null };
  const draw = () => {
    const { round, phase, result, void_reason: voided } = link.view;
    const inPlay = !voided && !["closed", "fault", "waiting"].includes(phase);
    drawing.show({
      totals: inPlay && stakes.round === round ? stakes.totals : new Map(),
      pocket: inPlay ? result?.pocket : undefined,
    });
  };
  link.watch(draw);
  followStakes(session, (latest) => {
    stakes = latest;
    draw();
  });
  return drawing.element;
}

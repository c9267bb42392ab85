// The wheel and the layout, as everyone round the table sees them.

import { h } from "../core/dom.js";
import { chipSet } from "../parts/chips.js";
import { Layout } from "./layout.js";
import { poleSign } from "./pole-sign.js";
import { followStakes } from "./stakes.js";
import { wheel } from "./wheel.js";

const EVEN_MONEY = ["red", "black", "odd", "even", "low", "high"];

/** Beside a real layout with real chips, it is the pole sign. */
export const display = (session, shared, plaque) =>
  session.link.view.rules.betting_seconds === "untimed"
    ? h("div", { class: "felt roulette pole-sign" }, shared, poleSign(session, plaque))
    : h("div", { class: "felt roulette" }, wheel(session.link), shared, layout(session));

function layout(session) {
  const { link, money } = session;
  const drawing = new Layout(link.view.rules.wheel, chipSet(link.view, money, true));
  let stakes = { round: null };
  const draw = () => {
    const { round, phase, result, prison, void_reason: voided } = link.view;
    const inPlay = !voided && !["closed", "fault", "waiting"].includes(phase);
    drawing.show({
      totals: inPlay && stakes.round === round ? stakes.totals : new Map(),
      pocket: inPlay ? result?.pocket : undefined,
      prison: new Map(Object.entries(prison)),
      // An even-money bet that waits for half or prison has not lost yet.
      spared: phase === "deciding" ? EVEN_MONEY : [],
    });
  };
  link.watch(draw);
  followStakes(session, (latest) => {
    stakes = latest;
    draw();
  });
  return drawing.element;
}

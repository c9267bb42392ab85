// Where a roulette player bets: the layout and the racetrack. A narrow screen shows one at a time.

import { button, fill, h, press, setText } from "../core/dom.js";
import { isInside, pocketsOf } from "./pockets.js";
import { sum } from "../core/money.js";
import { refuse } from "../core/notices.js";
import { betName } from "./words.js";
import { totalsOf } from "../parts/chips.js";
import { Layout } from "./layout.js";
import { Racetrack } from "./racetrack.js";
import { operate } from "./spots.js";

const UPRIGHT = matchMedia("(orientation: portrait)");
const MOST_NEIGHBOURS = 9;
const SECTORS = ["voisins", "tiers", "orphelins", "jeu-zero"];

/** The racetrack's spot for a bet that was made there. */
const trackSpotOf = (on) => (SECTORS.includes(on) ? on : on.match(/^neighbours-(\d+)/)?.[1]);

export function board({ link }, { seat, tray, wagers, chips }) {
  const { wheel } = link.view.rules;
  const neighbours = stepper();
  const caption = h("p", { class: "caption" });
  const layoutPane = h("div", { class: "layout-pane" });
  const trackPane = h("div", { class: "track-pane" });
  const element = h("div", { class: "board", "data-showing": "layout" }, layoutPane, trackPane);
  let layout, track;

  const chipCount = (on) => sum(Object.values(wagers.get(on).chips));
  const trackBet = (spot) => (isInside(spot) ? `neighbours-${spot}-${neighbours.value()}` : spot);

  function point(on) {
    const pockets = on ? Object.keys(wagers.get(on).chips).flatMap(pocketsOf) : [];
    layout.light([...pockets, on]);
    track.light(pockets);
    setText(caption, on && betName(on) + (chipCount(on) > 1 ? ` · ${chipCount(on)} chips` : ""));
  }

  function tapTrack(spot) {
    if (tray.moving) return refuse("Chips are moved on the layout, and a call bet cannot be moved.");
    // Removing should not depend on how many neighbours happen to be chosen now.
    const placed = tray.removing && seat.betsOnShow.findLast((bet) => trackSpotOf(bet.on) === spot);
    return tray.tap(placed ? placed.on : trackBet(spot));
  }

  function arrange() {
    layout = new Layout(wheel, chips, UPRIGHT.matches);
    track = new Racetrack(wheel, chips, UPRIGHT.matches);
    operate(layout.addSpots([...wagers.keys()]), { onTap: (on) => tray.tap(on), onPoint: point });
    operate(track.spots, { onTap: tapTrack, onPoint: (spot) => point(spot && trackBet(spot)) });
    fill(layoutPane, layout.element);
    fill(trackPane, track.element, h("div", { class: "beside-track" }, neighbours.element, caption));
    seat.changed();
  }

  seat.watch((view, account) => {
    const bets = seat.betsOnShow;
    const prison = totalsOf(
      account.prison.map(({ on, amount }) => ({ on, stake: amount })),
      wagers,
    );
    const pocket = ["deciding", "result"].includes(view.phase) ? view.result?.pocket : undefined;
    // An even-money bet that waits for half or prison has not lost yet.
    const spared = account.decisions.map(({ on }) => on);
    const notImprisoned = bets.filter((bet) => bet.status !== "in_prison");
    layout.show({ totals: totalsOf(notImprisoned, wagers), prison, pocket, spared, lifted: tray.lifted });
    const called = new Map();
    for (const { on, stake } of bets.filter((bet) => trackSpotOf(bet.on))) {
      called.set(trackSpotOf(on), (called.get(trackSpotOf(on)) ?? 0) + stake * chipCount(on));
    }
    track.show(called);
  });
  UPRIGHT.addEventListener("change", arrange);
  arrange();
  return [paneSwitch(element), element];
}

function paneSwitch(panes) {
  const buttons = Object.entries({ layout: "Layout", track: "Racetrack" }).map(([pane, name]) =>
    button(name, (event) => {
      panes.dataset.showing = pane;
      press(buttons, event.currentTarget);
    }),
  );
  press(buttons, buttons[0]);
  return h("div", { class: "pane-switch", "data-harmless": true }, buttons);
}

function stepper() {
  let reach = 2;
  const shown = h("output", {});
  const fewer = button("−", () => step(-1), { "aria-label": "Fewer neighbours" });
  const more = button("+", () => step(1), { "aria-label": "More neighbours" });
  function step(by) {
    reach += by;
    setText(shown, reach);
    fewer.disabled = reach === 1;
    more.disabled = reach === MOST_NEIGHBOURS;
  }
  step(0);
  return {
    element: h(
      "div",
      { class: "stepper", "data-harmless": true },
      h("span", {}, "Neighbours"),
      fewer,
      shown,
      more,
    ),
    value: () => reach,
  };
}

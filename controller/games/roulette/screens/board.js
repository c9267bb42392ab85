// Where a roulette player bets: the layout and the racetrack. A phone shows one at a time.

import { button, fill, h, setText } from "../core/dom.js";
import { t, tn } from "../core/language.js";
import { isInside, pocketsOf } from "./pockets.js";
import { sum } from "../core/money.js";
import { refuse } from "../core/notices.js";
import { betName } from "./words.js";
import { totalsOf } from "../parts/chips.js";
import { Layout } from "./layout.js";
import { Racetrack } from "./racetrack.js";
import { operate } from "./spots.js";

const MOST_NEIGHBOURS = 9;
const SECTORS = ["voisins", "tiers", "orphelins", "jeu-zero"];

/** The racetrack's spot for a bet that was made there. */
const trackSpotOf = (on) => (SECTORS.includes(on) ? on : on.match(/^neighbours-(\d+)/)?.[1]);

export function board({ link }, { seat, betting, tray, wagers, chips }) {
  const { wheel } = link.view.rules;
  const neighbours = stepper();
  const caption = h("p", { class: "caption" });
  let layout, track;

  const chipCount = (on) => sum(Object.values(wagers.get(on).chips));
  const trackBet = (spot) => (isInside(spot) ? `neighbours-${spot}-${neighbours.value()}` : spot);
  const lastCallOn = (spot) =>
    [...seat.betsOnShow, ...betting.bets].findLast((bet) => trackSpotOf(bet.on) === spot)?.on;

  /** Once bets have closed nothing is lit, since it would look like a winner. */
  function point(bet) {
    const on = link.view.phase === "betting" ? bet : null;
    const pockets = on ? Object.keys(wagers.get(on).chips).flatMap(pocketsOf) : [];
    layout?.light([...pockets, on]);
    track?.light(pockets);
    const chipsToo = on && chipCount(on) > 1 && tn("{count} chip", "{count} chips", chipCount(on));
    setText(caption, chipsToo ? `${betName(on)} · ${chipsToo}` : on && betName(on));
  }

  function tapTrack(spot) {
    if (tray.moving) return refuse(t("Chips are moved on the layout, and a call bet cannot be moved."));
    // Removing should not depend on how many neighbours happen to be chosen now.
    tray.tap((tray.removing && lastCallOn(spot)) || trackBet(spot));
  }

  function calledBySpot(bets) {
    const called = new Map();
    for (const { on, stake } of bets.filter((bet) => trackSpotOf(bet.on)))
      called.set(trackSpotOf(on), (called.get(trackSpotOf(on)) ?? 0) + stake * chipCount(on));
    return called;
  }

  const layoutPane = pane(seat, (size) => {
    layout = new Layout(wheel, chips, size);
    operate(layout.addSpots([...wagers.keys()]), { onTap: (on) => tray.tap(on), onPoint: point });
    return layout.element;
  });
  const trackPane = pane(seat, (size) => {
    track = new Racetrack(wheel, chips, size);
    operate(track.spots, { onTap: tapTrack, onPoint: (spot) => point(spot && trackBet(spot)) });
    return track.element;
  });
  const element = h(
    "div",
    { class: "board roulette-board", "data-showing": "layout" },
    h("div", { class: "layout-pane" }, layoutPane),
    h(
      "div",
      { class: "track-pane" },
      trackPane,
      h("div", { class: "beside-track" }, neighbours.element, caption),
    ),
  );
  element.append(paneSwitch(element));

  seat.watch((view, account) => {
    if (view.phase !== "betting") point(null);
    const prison = totalsOf(
      account.prison.map(({ on, amount }) => ({ on, stake: amount })),
      wagers,
    );
    const pocket = ["deciding", "result"].includes(view.phase) ? view.result?.pocket : undefined;
    // An even-money bet that waits for half or prison has not lost yet.
    const spared = account.decisions.map(({ on }) => on);
    const atLarge = (bets) => bets.filter((bet) => bet.status !== "in_prison");
    const stacks = betting.stacks((bets) => totalsOf(atLarge(bets), wagers));
    layout?.show({ ...stacks, prison, pocket, spared, lifted: tray.lifted });
    track?.show({ ...betting.stacks(calledBySpot), pocket }, lastCallOn);
  });
  return element;
}

/** Holds a drawing that is made for the room it has, so that its spots are as large as they can be. */
function pane(seat, draw) {
  const element = h("div", { class: "pane" });
  new ResizeObserver(([{ contentRect: size }]) => {
    if (!size.width || !size.height) return;
    fill(element, draw(size));
    seat.changed();
  }).observe(element);
  return element;
}

function paneSwitch(panes) {
  const toggle = button(t("Racetrack"), () => {
    const toTrack = panes.dataset.showing === "layout";
    panes.dataset.showing = toTrack ? "track" : "layout";
    setText(toggle, toTrack ? t("Layout") : t("Racetrack"));
  });
  return h("div", { class: "pane-switch", "data-harmless": true }, toggle);
}

function stepper() {
  let reach = 2;
  const shown = h("output", {});
  const fewer = button("−", () => step(-1), { "aria-label": t("Fewer neighbours") });
  const more = button("+", () => step(1), { "aria-label": t("More neighbours") });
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
      h("span", {}, t("Neighbours")),
      fewer,
      shown,
      more,
    ),
    value: () => reach,
  };
}

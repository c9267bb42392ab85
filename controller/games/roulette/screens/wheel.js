// The roulette wheel. Its motion is only a picture: the ball's real pace never reaches a screen.

import { h, svg } from "../core/dom.js";
import { t } from "../core/language.js";
import { POCKETS, colourOf } from "./pockets.js";
import { around, gradient, label, wedge } from "../parts/shapes.js";

const layer = (name, ...shapes) =>
  h("div", { class: name }, svg("svg", { viewBox: "-200 -200 400 400" }, shapes));
const disc = (r, fill, attributes = {}) => svg("circle", { r, fill, ...attributes });
const brassRing = (r, width) => disc(r, "none", { stroke: "url(#brass)", "stroke-width": width });
const times = (number) => Array.from({ length: number });

function bowl() {
  const paints = svg(
    "defs",
    {},
    gradient("radial", { id: "rim" }, [
      [0.86, "#2a1208"],
      [0.91, "#7d3f1c"],
      [0.95, "#92502a"],
      [1, "#35170a"],
    ]),
    gradient("radial", { id: "track" }, [
      [0.76, "#4a2410"],
      [0.89, "#a9703a"],
      [0.9, "#3a1c0c"],
      [0.95, "#6b3a1a"],
      [1, "#170a04"],
    ]),
    gradient("radial", { id: "cone" }, [
      [0.2, "#d9a562"],
      [0.7, "#a3642d"],
      [1, "#5b2e12"],
    ]),
    gradient("linear", { id: "brass", x2: 1, y2: 1 }, [
      [0, "#fff3c4"],
      [0.35, "#d4ac54"],
      [0.6, "#8d6a24"],
      [1, "#ecd28a"],
    ]),
    gradient("radial", { id: "knob", cx: 0.35, cy: 0.3 }, [
      [0, "#fffbe6"],
      [0.5, "#dcb65e"],
      [1, "#80601f"],
    ]),
    gradient("radial", { id: "ivory", cx: 0.38, cy: 0.32 }, [
      [0, "#fff"],
      [0.6, "#f1ede2"],
      [1, "#a9a392"],
    ]),
  );
  const diamonds = around(times(8), (_, index) =>
    svg("path", {
      d: index % 2 ? "M0-156l3.500 8-3.500 8-3.500-8z" : "M-9-148l9-3.500 9 3.500-9 3.500z",
      fill: "url(#knob)",
    }),
  );
  return layer(
    "bowl",
    paints,
    disc(199, "url(#rim)"),
    disc(177, "url(#track)"),
    brassRing(177, 1.6),
    diamonds,
  );
}

function rotor(pockets) {
  const width = 360 / pockets.length;
  const slices = around(pockets, (pocket) => [
    wedge(112, 138, width, { class: `slice ${colourOf(pocket)}`, "data-pocket": pocket }),
    wedge(88, 112, width, { class: `slice ${colourOf(pocket)}` }),
    wedge(88, 112, width, { class: "slice well" }),
    label(pocket, [0, -125]),
  ]);
  const inlay = around(times(8), () =>
    svg("path", { d: "M0-30V-87", stroke: "#3d1d0a", "stroke-opacity": 0.45 }),
  );
  const arms = around(times(4), () => [
    svg("path", {
      d: "M-4.500-12-2-56h4L4.500-12z",
      fill: "url(#brass)",
      stroke: "#5c4313",
      "stroke-width": 0.5,
    }),
    disc(6, "url(#knob)", { cy: -59 }),
  ]);
  const rings = [brassRing(138.5, 2.4), brassRing(112, 1.4), brassRing(88, 2.4)];
  const turret = [
    disc(30, "#0005"),
    disc(26, "url(#knob)"),
    disc(19, "url(#brass)"),
    arms,
    disc(11, "url(#knob)"),
  ];
  return layer("rotor", slices, disc(88, "url(#cone)"), inlay, rings, turret);
}

export function wheel(link) {
  const pockets = POCKETS[link.view.rules.wheel];
  const turning = rotor(pockets);
  const element = h(
    "div",
    { class: "wheel", role: "img", "aria-label": t("The wheel") },
    bowl(),
    turning,
    layer("ball", disc(7.5, "url(#ivory)")),
    h("div", { class: "gloss" }),
  );
  link.watch((view) => {
    // A ball that has no number yet, or never got one, is drawn in no pocket.
    const unknown = ["no_more_bets", "spinning", "confirming"].includes(view.phase) || view.void_reason;
    const pocket = unknown ? undefined : (view.result ?? view.recent[0])?.pocket;
    element.dataset.ball = view.phase === "spinning" ? "flying" : pocket ? "resting" : "lifted";
    for (const slice of turning.querySelectorAll("[data-pocket]")) {
      slice.classList.toggle("winner", slice.dataset.pocket === view.result?.pocket);
    }
    // The ball rests at twelve o'clock, with its pocket turned to meet it.
    if (pocket)
      turning.style.setProperty("--turn", `${(-360 * pockets.indexOf(pocket)) / pockets.length}deg`);
  });
  return element;
}

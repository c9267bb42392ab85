// The racetrack: the numbers in the wheel's order, round the four sectors.

import { redraw, svg } from "../core/dom.js";
import { t } from "../core/language.js";
import { POCKETS, colourOf } from "./pockets.js";
import { betName } from "./words.js";
import { CHIP_RADIUS } from "../parts/chips.js";
import { label, points } from "../parts/shapes.js";

const MARGIN = 2;
const SAMPLES = 8; // to a pocket, along a curve
// The stretches of track that each sector borders, in pockets clockwise from the middle of 26.
// Jeu zero is a part of voisins, and lies on top of it.
const SECTORS = {
  voisins: [[-8.5, 8.5]],
  "jeu-zero": [[-3.5, 3.5]],
  orphelins: [
    [-13.5, -8.5],
    [8.5, 11.5],
  ],
  tiers: [[11.5, 23.5]],
};

/** The track's middle line is two straights and two half circles, and the pockets lie in a `band` along it. */
function sizesFor([length, breadth], pockets) {
  const band = Math.min(length * 0.12, breadth * 0.26);
  const radius = Math.min((breadth - band) / 2, length * 0.185);
  const straight = length - 2 * radius - band;
  const pocket = (2 * straight + 2 * Math.PI * radius) / pockets;
  const text = Math.max(13, Math.min(pocket * 0.52, band * 0.46));
  return { band, radius, straight, text, chip: Math.min(pocket * 0.46, band * 0.34) };
}

export class Racetrack {
  /** Each names a pocket or a sector in `data-on`. */
  spots = [];
  #size;
  #upright;
  #pockets;
  #chipSet;
  #cells = new Map();
  #chipPlaces = new Map();
  #chips = svg("g", { class: "chips" });

  /** `room` is the width and height to fill. The track stands up in a tall one. */
  constructor(wheel, chipSet, { width, height }) {
    this.#upright = height > width;
    this.#pockets = POCKETS[wheel];
    this.#chipSet = chipSet;
    const sides = (this.#upright ? [height, width] : [width, height]).map((side) => side - 2 * MARGIN);
    this.#size = sizesFor(sides, this.#pockets.length);
    this.element = svg(
      "svg",
      {
        class: "racetrack",
        viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`,
        "font-size": this.#size.text,
        role: "group",
        "aria-label": t("Racetrack"),
      },
      this.#pockets.map((pocket, index) => this.#cell(pocket, index + 1)),
      wheel === "single_zero" ? this.#sectors() : label(t("Neighbours"), [0, 0], { class: "name" }),
      this.#chips,
      this.spots,
    );
  }

  light(pockets) {
    for (const [pocket, cell] of this.#cells) cell.classList.toggle("lit", pockets.includes(pocket));
  }

  /** `totals` are amounts by pocket or sector, and `betOn` names the bet that the chip on each stands for. */
  show({ totals, pending, pocket }, betOn) {
    for (const [each, cell] of this.#cells) cell.classList.toggle("won", each === pocket);
    const stacks = [...totals].map(([spot, amount]) => [spot, amount, betOn(spot)]);
    redraw(this.#chips, [stacks, pending], () =>
      stacks.map(([spot, amount, bet]) => {
        const transform = `translate(${this.#chipPlaces.get(spot)}) scale(${this.#size.chip / CHIP_RADIUS})`;
        return svg("g", { transform, "data-bet": bet }, this.#chipSet.draw(amount, pending.includes(spot)));
      }),
    );
  }

  #cell(pocket, place) {
    const half = this.#size.band / 2;
    const outline = this.#outline([
      ...this.#edge(place - 0.5, place + 0.5, half),
      ...this.#edge(place - 0.5, place + 0.5, -half).reverse(),
    ]);
    const cell = svg(
      "g",
      { class: "cell" },
      svg("polygon", { class: `box ${colourOf(pocket)}`, points: outline }),
      label(pocket, this.#turned(this.#point(place, 0)), { class: "number" }),
    );
    this.#cells.set(pocket, cell);
    const chipPlace = this.#turned(this.#point(place, this.#size.chip - half));
    this.#addSpot(pocket, t("{number} and its neighbours", { number: pocket }), outline, chipPlace);
    return cell;
  }

  /** Each has its name and its chip half way between the lines that bound it. */
  #sectors() {
    const { band, text, chip } = this.#size;
    const inner = (place) => this.#point(place, -band / 2);
    const along = (place) => inner(place)[0];
    // On a round track its seven pockets alone would leave jeu zero a sliver.
    const zeroEnds = Math.min(along(3.5), along(0) - (this.#upright ? 2.4 * (text + chip) : 5.5 * text));
    const bounds = [along(0), zeroEnds, along(8.5), (along(-13.5) + along(11.5)) / 2, along(18.5)];
    return Object.entries(SECTORS).map(([name, stretches]) => {
      const corners = stretches.flatMap(([from, to]) => this.#edge(from, to, -band / 2));
      if (name === "jeu-zero") corners.push(...[3.5, -3.5].map((end) => [zeroEnds, inner(end)[1] * 0.6]));
      const index = ["jeu-zero", "voisins", "orphelins", "tiers"].indexOf(name);
      const [x, y] = this.#turned([(bounds[index] + bounds[index + 1]) / 2, 0]);
      this.#addSpot(name, betName(name), this.#outline(corners), [x, y + text * 0.7]);
      return svg(
        "g",
        { class: "cell" },
        svg("polygon", { class: "box", points: this.#outline(corners) }),
        label(betName(name), [x, y - chip * 0.8], { class: "name" }),
      );
    });
  }

  /** A point of the track as it lies, on the screen. */
  #turned([x, y]) {
    return this.#upright ? [y, -x] : [x, y];
  }

  #outline(corners) {
    return points(corners.map((corner) => this.#turned(corner)));
  }

  #addSpot(name, spoken, outline, chipPlace) {
    this.spots.push(svg("polygon", { points: outline, "data-on": name, "aria-label": spoken }));
    this.#chipPlaces.set(name, chipPlace);
  }

  #edge(from, to, outward) {
    const steps = Math.round((to - from) * SAMPLES);
    return Array.from({ length: steps + 1 }, (_, step) => this.#point(from + step / SAMPLES, outward));
  }

  /** `place` is in pockets clockwise from the end of the track, and `outward` is from its middle line. */
  #point(place, outward) {
    const { straight, radius } = this.#size;
    const bend = (Math.PI * radius) / 2;
    const turns = place / this.#pockets.length;
    const nearest = turns - Math.round(turns); // the track's two sides mirror each other
    const distance = Math.abs(nearest) * (2 * straight + 4 * bend);
    const onStraight = Math.min(straight, Math.max(0, distance - bend));
    const angle = (distance - onStraight) / radius;
    const x = straight / 2 - onStraight + (radius + outward) * Math.cos(angle);
    const y = Math.sign(nearest) * (radius + outward) * Math.sin(angle);
    return [x, y];
  }
}

// The racetrack: the numbers in the wheel's order, round the four sectors.

import { redraw, svg } from "../core/dom.js";
import { POCKETS, colourOf } from "./pockets.js";
import { betName } from "./words.js";
import { label, points } from "../parts/shapes.js";

// `names` says how far along the track each sector's name stands.
const WIDE = {
  straight: 730,
  radius: 58,
  band: 42,
  names: { "jeu-zero": 343, voisins: 150, orphelins: -58, tiers: -290 },
};
const UPRIGHT = {
  straight: 310,
  radius: 106,
  band: 66,
  names: { "jeu-zero": 203, voisins: 95, orphelins: -45, tiers: -165 },
};
const SAMPLES = 8; // to a pocket, along a curve
// The stretches of track that each sector borders, in pockets clockwise from the middle of 26.
const SECTORS = {
  "jeu-zero": [[-3.5, 3.5]],
  voisins: [
    [-8.5, -3.5],
    [3.5, 8.5],
  ],
  orphelins: [
    [-13.5, -8.5],
    [8.5, 11.5],
  ],
  tiers: [[11.5, 23.5]],
};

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

  constructor(wheel, chipSet, upright) {
    this.#size = upright ? UPRIGHT : WIDE;
    this.#upright = upright;
    this.#pockets = POCKETS[wheel];
    this.#chipSet = chipSet;
    const { straight, radius, band } = this.#size;
    const sectors = wheel === "single_zero" ? Object.entries(SECTORS) : [];
    const [across, along] = [radius + band / 2 + 3, straight / 2 + radius + band / 2 + 3];
    const [x, y] = upright ? [across, along] : [along, across];
    this.element = svg(
      "svg",
      {
        class: "racetrack",
        viewBox: `${-x} ${-y} ${2 * x} ${2 * y}`,
        role: "group",
        "aria-label": "Racetrack",
      },
      this.#pockets.map((pocket, index) => this.#cell(pocket, index + 1)),
      sectors.map(([name, stretches]) => this.#sector(name, stretches)),
      !sectors.length && label("Neighbours", [0, 0], { class: "name" }),
      this.#chips,
      this.spots,
    );
  }

  light(pockets) {
    for (const [pocket, cell] of this.#cells) cell.classList.toggle("lit", pockets.includes(pocket));
  }

  /** `totals` are amounts by pocket or sector. */
  show(totals) {
    redraw(this.#chips, [...totals], () =>
      [...totals].map(([name, amount]) =>
        svg(
          "g",
          { transform: `translate(${this.#chipPlaces.get(name)}) scale(0.72)` },
          this.#chipSet.draw(amount),
        ),
      ),
    );
  }

  #cell(pocket, place) {
    const half = this.#size.band / 2;
    const outline = points([
      ...this.#edge(place - 0.5, place + 0.5, half),
      ...this.#edge(place - 0.5, place + 0.5, -half).reverse(),
    ]);
    const cell = svg(
      "g",
      { class: "cell" },
      svg("polygon", { class: `box ${colourOf(pocket)}`, points: outline }),
      label(pocket, this.#point(place, 0), { class: "number" }),
    );
    this.#cells.set(pocket, cell);
    this.#addSpot(pocket, `${pocket} and its neighbours`, outline, this.#point(place, -half - 3));
    return cell;
  }

  #sector(name, stretches) {
    const corners = stretches.flatMap(([from, to]) => this.#edge(from, to, -this.#size.band / 2));
    const [x, y] = this.#upright ? [0, -this.#size.names[name]] : [this.#size.names[name], 0];
    this.#addSpot(name, betName(name), points(corners), [x, y + 26]);
    return svg(
      "g",
      { class: "cell" },
      svg("polygon", { class: "box", points: points(corners) }),
      label(betName(name), [x, y], { class: "name" }),
    );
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
    return this.#upright ? [y, -x] : [x, y];
  }
}

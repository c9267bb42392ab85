// The roulette layout, with chips and the dolly. It lies along a wide space and stands up in a tall one.

import { redraw, svg } from "../core/dom.js";
import { t, tc } from "../core/language.js";
import { colourOf, isInside, isZero, pocketsOf } from "./pockets.js";
import { betName, pocketName } from "./words.js";
import { DEPTH, LENGTH, boxesOf, centreOf, isOnALine, linePatch } from "./layout-plan.js";
import { CHIP_RADIUS } from "../parts/chips.js";
import { gradient, label, points } from "../parts/shapes.js";

const MARGIN = 2;
const USUAL = { width: 1124, height: 312 };

/** The sizes of a cell and of what lies in it. No chip is wide enough to cover the middle of the next spot. */
function sizesFor({ width, height }, upright) {
  const [long, short] = upright ? [height, width] : [width, height];
  const [along, across] = [(long - 2 * MARGIN) / LENGTH, (short - 2 * MARGIN) / DEPTH];
  const least = Math.min(along, across);
  return {
    along,
    across,
    chip: Math.min(along * 0.36, across * 0.27) / CHIP_RADIUS,
    dolly: Math.max(0.62, least / 70),
    number: Math.min(along * 0.52, across * 0.43),
    name: Math.max(12, Math.min(along * (upright ? 0.33 : 0.26), across * 0.3)),
    inset: least * 0.18, // of a number's plate
  };
}

export class Layout {
  #boxes;
  #wheel;
  #upright;
  #size;
  #chipSet;
  #cells = new Map();
  #chips = svg("g", { class: "chips" });
  #dolly = svg("g", { class: "chips" });

  /** `room` is the width and height to fill. */
  constructor(wheel, chipSet, room = USUAL) {
    const upright = room.height > room.width;
    this.#wheel = wheel;
    this.#chipSet = chipSet;
    this.#upright = upright;
    this.#size = sizesFor(room, upright);
    this.#boxes = boxesOf(wheel);
    for (const [position, box] of this.#boxes) this.#cells.set(position, this.#cell(position, box));
    const viewBox = `${-MARGIN} ${-MARGIN} ${room.width} ${room.height}`;
    this.element = svg(
      "svg",
      { class: upright ? "layout upright" : "layout", viewBox, role: "group", "aria-label": t("Layout") },
      [...this.#cells.values()],
      this.#dolly,
      this.#chips, // on top, since whatever the dolly could hide has won
    );
  }

  /** Lays an invisible patch over each of these positions for a finger to find, lines on top of boxes. */
  addSpots(positions) {
    const spots = [...this.#boxes.keys(), ...positions.filter(isOnALine)].map((position) =>
      svg("rect", {
        ...this.#rectangle(this.#patchOf(position)),
        rx: 6,
        "data-on": position,
        "aria-label": betName(position),
      }),
    );
    this.element.append(...spots);
    return spots;
  }

  /** Lights the boxes of these positions. */
  light(positions) {
    for (const [position, cell] of this.#cells) cell.classList.toggle("lit", positions.includes(position));
  }

  /**
   * `totals` and `prison` are amounts by position, and `pending` lists those that the table has yet to confirm.
   * Once there is a `pocket`, chips that missed it go, unless `spared`.
   */
  show({ totals, pending = [], prison = new Map(), pocket, spared = [], lifted }) {
    redraw(this.#chips, [[...totals], pending, [...prison], pocket, spared, lifted], () => [
      [...prison].map(([position, amount]) =>
        this.#put(this.#chipSet.drawImprisoned(amount), position, -1, {
          "data-prison": position,
          "aria-label": t("In prison on {bet}", { bet: betName(position) }),
        }),
      ),
      [...totals].map(([position, amount]) => {
        const missed = pocket && !pocketsOf(position).includes(pocket) && !spared.includes(position);
        const state = position === lifted ? "lifted" : missed ? "missed" : null;
        const stack = this.#chipSet.draw(amount, pending.includes(position));
        return this.#put(stack, position, 1, { "data-chips": position, class: state });
      }),
    ]);
    redraw(this.#dolly, [pocket, totals.has(pocket)], () => {
      for (const [position, cell] of this.#cells)
        cell.classList.toggle("winner", pocketsOf(position).includes(pocket));
      if (!pocket) return null;
      const place = this.#point(centreOf(this.#boxes.get(pocket)));
      // A winning stack on the number itself stays in sight, with the dolly beside it.
      const aside = totals.has(pocket) ? 26 * this.#size.chip : 0;
      return svg(
        "g",
        { transform: `translate(${place}) translate(${aside}) scale(${this.#size.dolly})` },
        dolly(pocket),
      );
    });
  }

  /** In a long outside box, a stake keeps to one `side` so that the name stays readable. */
  #put(shape, position, side, attributes) {
    const patch = this.#patchOf(position);
    const [x, y] = centreOf(patch);
    const place = this.#point([patch.width > 1 ? x + side * patch.width * 0.34 : x, y]);
    const transform = `translate(${place}) scale(${this.#size.chip})`;
    return svg("g", { transform, "data-bet": position, ...attributes }, shape);
  }

  #patchOf(position) {
    return this.#boxes.get(position) ?? linePatch(position, this.#wheel);
  }

  #point([x, y]) {
    const { along, across } = this.#size;
    return this.#upright ? [(DEPTH - y) * across, x * along] : [x * along, y * across];
  }

  #rectangle({ x, y, width, height }) {
    const [[x1, y1], [x2, y2]] = [this.#point([x, y]), this.#point([x + width, y + height])];
    return { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
  }

  #cell(position, box) {
    const [x, y] = centreOf(box);
    const centre = this.#point([x, y]);
    const polygon = (corners, name) =>
      svg("polygon", { class: name, points: points(corners.map((corner) => this.#point(corner))) });
    const cell = (...shapes) => svg("g", { class: "cell", "data-cell": position }, shapes);
    const frame = this.#rectangle(box);
    const number = { class: "number", "font-size": this.#size.number };
    if (isInside(position) && isZero(position)) {
      const [top, bottom] = [box.y, box.y + box.height];
      const outline = polygon(
        [
          [1, top],
          [0.3, top],
          [0, y],
          [0.3, bottom],
          [1, bottom],
        ],
        "box zero",
      );
      return cell(outline, label(position, this.#point([0.56, y]), number));
    }
    const outline = svg("rect", { class: "box", ...frame });
    if (isInside(position)) {
      // Red numbers lie on a round plate and black ones on a square one, for those who cannot tell by colour.
      const colour = colourOf(position);
      const [width, height] = [frame.width, frame.height].map((side) => side - this.#size.inset);
      const plate = {
        x: centre[0] - width / 2,
        y: centre[1] - height / 2,
        width,
        height,
        rx: colour === "red" ? Math.min(width, height) / 2 : 4,
      };
      return cell(
        outline,
        svg("rect", { class: `plate ${colour}`, ...plate }),
        label(position, centre, number),
      );
    }
    const turned = this.#upright && box.width > 1 ? `rotate(90 ${centre})` : null;
    const words = position.startsWith("column") ? tc("on the layout", "2 to 1") : betName(position);
    const name = label(words, centre, {
      class: "name",
      "font-size": this.#size.name,
      transform: turned,
    });
    const reach = this.#upright ? 0.92 : 0.85;
    const diamond = polygon(
      [
        [x - reach, y],
        [x, y - 0.29],
        [x + reach, y],
        [x, y + 0.29],
      ],
      `plate ${position}`,
    );
    return cell(outline, (position === "red" || position === "black") && diamond, name);
  }
}

/** A turned brass marker. Its foot stands on the origin, and its head repeats the number under it. */
function dolly(pocket) {
  const shine = [
    [0, "#6f5118"],
    [0.22, "#f9e9b0"],
    [0.4, "#fffbe8"],
    [0.62, "#c99e45"],
    [1, "#5f4412"],
  ];
  const brass = { fill: "url(#turned-brass)", stroke: "#4a340c", "stroke-width": 0.7 };
  return svg(
    "g",
    { class: "dolly", role: "img", "aria-label": t("Dolly on {number}", { number: pocketName(pocket) }) },
    gradient("linear", { id: "turned-brass" }, shine),
    svg("ellipse", { cx: 7, cy: 19, rx: 30, ry: 12, fill: "#0007" }),
    svg("path", { class: "foot", d: "M-25 9v7a25 11 0 0 0 50 0V9z", ...brass }),
    svg("ellipse", { cy: 9, rx: 25, ry: 11, ...brass }),
    svg("path", { d: "M-17 8C-7 2-5-8-7-20H7C5-8 7 2 17 8A17 7 0 0 1-17 8z", ...brass }),
    svg("ellipse", { cy: -17, rx: 12, ry: 4.5, ...brass }),
    svg("circle", { cy: -38, r: 21, ...brass }),
    svg("circle", { cy: -38, r: 16.5, class: colourOf(pocket) }),
    label(pocket, [0, -38]),
  );
}

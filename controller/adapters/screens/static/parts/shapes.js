// Small pieces of SVG that several drawings share.

import { svg } from "../core/dom.js";

/** `stops` are [offset, colour] pairs. */
export const gradient = (kind, attributes, stops) =>
  svg(
    `${kind}Gradient`,
    attributes,
    stops.map(([offset, colour]) => svg("stop", { offset, "stop-color": colour })),
  );

export const points = (corners) => corners.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

/** Text centred on a point. */
export const label = (text, [x, y], attributes = {}) =>
  svg("text", { x, y, dy: "0.36em", "text-anchor": "middle", ...attributes }, text);

/** A slice of a ring, `degrees` wide and centred on twelve o'clock. */
export function wedge(inner, outer, degrees, attributes) {
  const half = (degrees * Math.PI) / 360;
  const at = (radius, side) => `${side * radius * Math.sin(half)} ${-radius * Math.cos(half)}`;
  const d = `M${at(outer, -1)}A${outer} ${outer} 0 0 1 ${at(outer, 1)}L${at(inner, 1)}A${inner} ${inner} 0 0 0 ${at(inner, -1)}Z`;
  return svg("path", { d, ...attributes });
}

/** One group for each item, turned to its place round a circle. */
export const around = (items, draw) =>
  items.map((item, index) =>
    svg("g", { transform: `rotate(${(360 * index) / items.length})` }, draw(item, index)),
  );

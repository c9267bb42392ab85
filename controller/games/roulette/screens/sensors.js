// The sensor head's health: its nine sensors as they stand round the wheel, and what to do about them.

import { h, svg, table } from "../core/dom.js";
import { label } from "../parts/shapes.js";

const RADIUS = { R: 176, Z: 120, P: 64 };

/** A picture and its figures, or nothing for a wheel that has no sensor head. */
export const sensorHead = (parts) => (parts.sensors.length ? [picture(parts), findings(parts)] : []);

function picture({ sensors, advice }) {
  const marks = sensors.map(({ sensor, health }) => {
    const [radius, angle] = [RADIUS[sensor[0]], (2 * Math.PI * sensor[1]) / 3];
    const [x, y] = [radius * Math.sin(angle), -radius * Math.cos(angle)];
    const suspect = advice.some(({ part }) => part === sensor);
    return svg(
      "g",
      { class: "sensor", "data-sensor": sensor },
      svg("circle", { cx: x, cy: y, r: 27, class: suspect ? "suspect" : "sound" }),
      label(suspect ? `! ${sensor}` : sensor, [x, y - 8]),
      label(health.toFixed(2), [x, y + 8]),
    );
  });
  return h(
    "figure",
    {},
    svg(
      "svg",
      { class: "sensors", viewBox: "-212 -212 424 400", role: "img", "aria-label": "Each sensor's health" },
      Object.values(RADIUS).map((r) => svg("circle", { class: "ring", r })),
      marks,
    ),
    h(
      "figcaption",
      { class: "quiet" },
      "The head from above. R watches the track, Z the rotor's zero and P the pockets. 1 is sound, and 0 is dead.",
    ),
  );
}

function findings({ sensors, drag, advice }) {
  const placed = sensors.filter(({ drift }) => drift !== null);
  return h(
    "section",
    {},
    h("h2", { class: advice.length ? "bad" : "good" }, advice.length ? "! Call a technician" : "✓ No failing part"),
    advice.map(({ part, problem, remedy }) => h("p", { class: "warning" }, `${part} ${problem}. ${remedy}`)),
    placed.length > 0 &&
      table(
        ["Sensor's drift", "Pockets clockwise"],
        placed.map(({ sensor, drift }) => [sensor, drift.toFixed(2)]),
        { class: "figures" },
      ),
    drag !== null && h("p", {}, `The bearing takes ${(100 * drag).toFixed(1)}% of the rotor's speed a second.`),
  );
}

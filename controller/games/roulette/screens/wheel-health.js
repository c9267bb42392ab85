// The wheel's health: how often each pocket has come, plotted round the wheel, and what the tests say.

import { oneAtATime } from "../core/api.js";
import { h, redraw, svg, table } from "../core/dom.js";
import { colourOf } from "./pockets.js";
import { sensorHead } from "./sensors.js";
import { plain } from "../core/words.js";
import { pocketName } from "./words.js";
import { around, label, wedge } from "../parts/shapes.js";

const AGAIN_MS = 500;
const FEW_SPINS = 5000;
const HUB = 52;
const REACH = 164;
const USUAL_DEVIATIONS = 2;
const CHANGES = ["round_opened", "pocket_unread", "round_settled", "round_corrected", "no_spin"];

const figure = (number) => number.toLocaleString("en");

/** Returns the page, and raises an alert while anything on it needs attention. */
export function wheelHealth({ api, link }, raise) {
  const element = h(
    "div",
    { class: "health" },
    h("p", { class: "quiet" }, "The wheel's record has not been read yet."),
  );
  let again; // the tests run a little behind the table
  const read = oneAtATime(async () => {
    const report = await api.get("/v1/wheel-health");
    const parts = report.parts.advice.map(({ part }) => part).join(", ");
    const line = troubleIn(report) ?? (parts && `Call a technician for ${parts}`);
    raise(line && { line, about: [report.alarms.map(({ test }) => test), report.feed_faults.length] });
    redraw(element, report, () => [plot(report), findings(report), ...sensorHead(report.parts)]);
    clearTimeout(again);
    if (report.catching_up) again = setTimeout(() => read().catch(console.warn), AGAIN_MS);
  });
  link.keepFresh(read, ({ type }) => CHANGES.includes(type));
  return element;
}

const troubleIn = ({ alarm, feed_faults: feedFaults }) =>
  alarm ? "Bias alarm" : feedFaults.length ? "Results have repeated" : null;

function plot({ pockets, alarms, spins, tested }) {
  const { expected } = pockets[0];
  const slack = USUAL_DEVIATIONS * Math.sqrt(expected * (1 - 1 / pockets.length));
  const most = 1.08 * Math.max(1, expected + slack, ...pockets.map(({ count }) => count));
  const radius = (count) => HUB + ((REACH - HUB) * Math.max(0, count)) / most;
  const [low, high] = [radius(expected - slack), radius(expected + slack)];
  const suspects = alarms.flatMap((each) => each.pockets);
  const width = 360 / pockets.length;
  const spokes = around(pockets, ({ pocket, count }) => [
    svg("title", {}, `${pocketName(pocket)}: ${figure(count)}, against ${figure(expected)} expected`),
    wedge(HUB, radius(count), width * 0.72, {
      class: suspects.includes(pocket) ? "bar suspect" : "bar",
      "data-pocket": pocket,
      "data-count": count,
    }),
    wedge(170, 196, width, { class: `slice ${colourOf(pocket)}` }),
    label(pocket, [0, -183]),
    suspects.includes(pocket) && svg("path", { class: "suspect", d: "M0-199l-6-10h12z" }),
  ]);
  return h(
    "figure",
    {},
    svg(
      "svg",
      {
        viewBox: "-212 -212 424 424",
        role: "img",
        "aria-label": "How often each pocket has come, in the wheel's order",
      },
      svg("circle", { class: "usual", r: (low + high) / 2, "stroke-width": high - low }),
      spokes,
      svg("circle", { class: "expected", r: radius(expected) }),
      label(figure(tested), [0, -7], { class: "spins" }),
      label(tested === 1 ? "spin" : "spins", [0, 16]),
    ),
    h(
      "figcaption",
      { class: "quiet" },
      "Each bar is a pocket's count. The dashed ring is a fair share, and the band is two standard deviations: a fair wheel has a bar or two outside it. ▼ marks pockets named by an alarm.",
      tested < spins && ` ${figure(spins - tested)} repeated results are left out.`,
    ),
  );
}

function findings(report) {
  const { alarms, feed_faults: feedFaults, tests, tested, croupiers } = report;
  const trouble = troubleIn(report);
  const evidence = (test) =>
    h("meter", { value: test.alarm ? 1 : test.evidence, "aria-label": `Evidence from ${plain(test.test)}` });
  return h(
    "section",
    {},
    h("h2", { class: trouble ? "bad" : "good" }, trouble ? `! ${trouble}` : "✓ No sign of bias"),
    !trouble &&
      tested < FEW_SPINS &&
      h("p", { class: "quiet" }, `With fewer than ${figure(FEW_SPINS)} spins, only a gross bias shows.`),
    [...alarms, ...feedFaults].map(({ message }) => h("p", { class: "warning" }, message)),
    table(
      ["Test", "Towards an alarm", "Seen", "State"],
      tests.map((test) => [
        plain(test.test),
        evidence(test),
        figure(test.observations),
        test.alarm ? "Alarm" : "Quiet",
      ]),
      { class: "figures" },
    ),
    croupiers?.length > 0 &&
      table(
        ["Croupier", "Throws", "No spins"],
        croupiers.map((each) => [each.croupier, figure(each.throws), figure(each.no_spins)]),
        { class: "figures" },
      ),
  );
}

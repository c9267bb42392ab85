// How the table and its device are.

import { facts, h, redraw } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { capital, gist, say, timeOf, voidCause } from "../core/words.js";
import { pit } from "../game/game.js";
import { announcement } from "../parts/announcement.js";
import { headline } from "../parts/headline.js";

function situation(view) {
  if (view.fault) return say("alarm", "Fault", gist(view.fault.message));
  const own = pit.situation(view);
  if (own) return own;
  if (view.void_reason && view.phase !== "closed")
    return say("alarm", "Round void", voidCause(view.void_reason));
  return announcement(view);
}

export function state(link) {
  const advice = h("div", { class: "advice" });
  link.watch((view) => {
    const { fault, waiting_for: waitingFor } = view;
    const own = pit.advice(view);
    redraw(advice, [fault, waitingFor, own.map((part) => part.outerHTML)], () => [
      own,
      fault && h("p", {}, h("strong", {}, "What to do: "), fault.remedy),
      waitingFor &&
        h(
          "p",
          { class: "warning" },
          gist(waitingFor.message),
          waitingFor.remedy !== fault?.remedy && ` ${waitingFor.remedy}`,
        ),
      (fault || waitingFor) &&
        h(
          "details",
          { class: "quiet" },
          h("summary", {}, h("code", {}, (fault ?? waitingFor).code), fault && ` since ${timeOf(fault.at)}`),
          h("p", {}, fault?.message),
          h("p", {}, waitingFor?.message),
        ),
    ]);
  });
  return [headline(link, situation), advice];
}

export function devices(link) {
  const element = h("section", { class: "panel devices", "aria-label": "Device and staff" });
  link.watch(({ device, croupier, bets_paused: paused }) => {
    const [mark, condition] = !device.connected
      ? ["bad", "✕ Not connected"]
      : device.ready && !paused
        ? ["good", "✓ Ready"]
        : ["bad", "! Connected, not ready"];
    redraw(element, [condition, croupier], () =>
      facts([
        [capital(device.name), h("span", { class: mark }, condition)],
        ["Croupier", croupier ?? "Nobody signed in"],
      ]),
    );
  });
  return element;
}

/** A dialog that outlives the start of an alarm, such as a correction, must not hide it. */
export function alarmOverDialogs(link) {
  let before = situation(link.view).line;
  link.on("view", (view) => {
    const { tone, line, detail } = situation(view);
    if (tone === "alarm" && line !== before && document.querySelector("dialog[open]"))
      notify(`${line}. ${detail}`, { sticky: true });
    before = line;
  });
}

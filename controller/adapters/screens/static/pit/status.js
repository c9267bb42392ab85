// How the table and its device are.

import { facts, h, redraw } from "../core/dom.js";
import { capital, gist, say, voidReason } from "../core/words.js";
import { pit } from "../game/game.js";
import { announcement } from "../parts/announcement.js";
import { headline } from "../parts/headline.js";
import { trouble } from "../parts/needs.js";

function situation(view) {
  const own = trouble(view, pit);
  if (own) return own;
  if (view.void_reason && view.phase !== "closed")
    return say("alarm", "Round void", voidReason(view));
  return announcement(view);
}

export function state({ link, clock }) {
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
          h("summary", {}, h("code", {}, (fault ?? waitingFor).code), fault && ` since ${clock.time(fault.at)}`),
          h("p", {}, fault?.message),
          h("p", {}, waitingFor?.message),
        ),
    ]);
  });
  return [headline(link, situation), advice];
}

const camera = (recording) =>
  h("span", { class: recording ? "good" : "bad" }, recording ? "✓ Recording" : "✕ Not recording");

export function devices({ link, clock }) {
  const element = h("section", { class: "panel devices", "aria-label": "Device and staff" });
  link.watch(({ device, croupier, video, bets_paused: paused }) => {
    const [mark, condition] = !device.connected
      ? ["bad", "✕ Not connected"]
      : device.ready && !paused
        ? ["good", "✓ Ready"]
        : ["bad", "! Connected, not ready"];
    redraw(element, [condition, croupier, video], () =>
      facts([
        [capital(device.name), h("span", { class: mark }, condition)],
        video?.recording != null && ["Camera", camera(video.recording)],
        ["Croupier", croupier ?? "Nobody signed in"],
        ["Times in", clock.zone],
      ]),
    );
  });
  return element;
}

// Where the pit shows a clip: beside its round's events, and under an open dispute.

import { sleep } from "../core/api.js";
import { show } from "../core/dialog.js";
import { button, fill, h, press } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { clipPlayer, hasClips } from "./clip.js";
import { describe } from "./events.js";

const RECORDING_LAG_MS = 1500;
const FRAME_MS = 50; // the frame that shows a moment was made up to this long before it

const timeOf = (event) => Date.parse(event.at);

/** A correction comes after the clip has ended. */
export const isFilmed = (event) => event.type !== "round_corrected";

export const eventLine = ({ clock }, event) => [
  h("time", {}, clock.exactTime(event.at)),
  h("span", {}, describe(event)),
];

/** Opens at the event `first`, or else when the bets closed. */
export function watch(session, round, first) {
  const events = round.events.filter(isFilmed);
  let chosen = first ?? events.find(({ type }) => type === "bets_closed") ?? events[0];
  const player = clipPlayer(session, round.round, (at) => {
    const latest = events.findLast((event) => timeOf(event) <= at + FRAME_MS);
    // Several events may share a frame, and then the one that was pressed stays marked.
    const marked = Math.abs(timeOf(chosen) - at) <= FRAME_MS ? chosen : latest;
    press(lines, lines[events.indexOf(marked)]);
  });
  function goTo(event) {
    chosen = event;
    player.goTo(timeOf(event));
    player.element.scrollIntoView({ block: "nearest" }); // on a phone the events lie below it
  }
  const lines = events.map((event) => button(eventLine(session, event), () => goTo(event)));
  const items = lines.map((line) => h("li", {}, line));
  const list = h("ol", { class: "moments", "data-harmless": true }, items);
  const dialog = show(`Round ${round.round} on video`, player.element, list);
  dialog.classList.add("watching");
  dialog.addEventListener("close", player.close);
  goTo(chosen);
}

/** Shows the moment at which the dispute began. */
export function disputeClip(session) {
  const { api, link } = session;
  const element = h("div", { class: "dispute-clip" });
  const read = (number) => api.get(`/v1/rounds/${number}`);
  let [disputed, player] = [null, null];

  async function begin(number) {
    const own = (player = clipPlayer(session, number));
    const enlarge = () => attempt(async () => watch(session, await read(number)));
    own.element.querySelector("video").onclick = enlarge;
    fill(element, own.element, button("Watch beside the events", enlarge, { "data-harmless": true }));
    const { events } = await read(number);
    await sleep(RECORDING_LAG_MS);
    own.goTo(timeOf(events.findLast(isFilmed)));
  }
  link.watch((view) => {
    const now = view.disputed && hasClips(session) ? view.round : null;
    if (now === disputed) return;
    disputed = now;
    player?.close();
    fill(element);
    if (now) attempt(() => begin(now));
  });
  return element;
}

// Plays a round's clip: to any moment by the table's clock, and a frame at a time.

import { addressOf, NoAnswer, Refused, sleep, Trouble } from "../core/api.js";
import { button, fill, h, press, setText } from "../core/dom.js";
import { attempt } from "../core/notices.js";

const FRAME_SECONDS = 0.015; // shorter than a frame of any camera up to 60 a second
const NUDGE_SECONDS = 0.001;
const SHOWN_MS = 250; // a seek that stays within one frame may show nothing new
const KEPT_MS = 60_000; // for a browser that first asks where to save a file

export const hasClips = ({ link }) => link.view.video?.recording != null;

/** A video element cannot send the token, so the file is fetched whole. */
export async function fetchPart(api, round, part) {
  const address = addressOf(`/v1/rounds/${round}/video?part=${part}`);
  let response, content;
  try {
    response = await fetch(address, { headers: api.headers, cache: "no-store" });
    content = await (response.ok ? response.blob() : response.json());
  } catch {
    throw new NoAnswer("The clip did not arrive.");
  }
  if (!response.ok) throw new Refused(response.status, content);
  return content;
}

export function download(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** `onFrame` is given the time of each frame that is shown. Times are in milliseconds since 1970. */
export function clipPlayer({ api, clock, link }, round, onFrame = () => {}) {
  const video = h("video", { playsinline: true, "aria-label": `Round ${round} on video` });
  const note = h("p", { class: "note", role: "status" });
  const time = h("time");
  const slider = h("input", { type: "range", min: 0, step: "any", value: 0, "aria-label": "Position" });
  const play = button("Play", () => (video.paused ? video.play().catch(console.warn) : video.pause()));
  const partButtons = h("div", { class: "buttons" }); // for a clip with breaks in it
  let parts = null; // each with its `start` and `end`
  let loaded = null; // the `part` in the player, and its `file`
  let shownAt = 0; // the frame's own time in that part, in seconds
  let frameShown = () => {};
  let closed = false;

  // One thing at a time, so that quick presses each count.
  let queue = Promise.resolve();
  const inTurn = (work) =>
    (queue = queue.then(() => closed || attempt(work, (message) => setText(note, message))));

  video.muted = true;
  video.onplay = video.onpause = () => setText(play, video.paused ? "Play" : "Pause");
  slider.oninput = () => loaded && (video.currentTime = slider.valueAsNumber);

  function followFrames() {
    video.requestVideoFrameCallback((_, { mediaTime }) => {
      slider.value = shownAt = mediaTime;
      const at = loaded.part.start + mediaTime * 1000;
      setText(time, clock.exactTime(at));
      onFrame(at);
      frameShown();
      followFrames();
    });
  }

  async function load(part) {
    if (loaded?.part === part) return;
    setText(note, "Loading the clip…");
    const file = await fetchPart(api, round, parts.indexOf(part) + 1);
    if (closed) return;
    if (!loaded) followFrames();
    URL.revokeObjectURL(video.src);
    loaded = { part, file };
    await new Promise((resolve, reject) => {
      video.onloadeddata = resolve;
      video.onerror = () => reject(new Trouble("This browser cannot play the clip. Save it instead."));
      video.src = URL.createObjectURL(file);
    });
    slider.max = video.duration;
  }

  async function seek(seconds) {
    video.pause();
    const shown = new Promise((resolve) => (frameShown = resolve));
    await new Promise((resolve) => {
      video.onseeked = resolve;
      video.currentTime = Math.max(0, seconds);
    });
    await Promise.race([shown, sleep(SHOWN_MS)]);
  }

  async function goTo(at) {
    if (!parts) {
      setText(note, "Loading the clip…");
      const listed = await api.getSlow(`/v1/rounds/${round}/video/parts`);
      parts = listed.parts.map(({ starts_at: start, seconds }) => ({
        start: Date.parse(start),
        end: Date.parse(start) + seconds * 1000,
      }));
      const choice = ({ start }) => button(`From ${clock.time(start)}`, () => inTurn(() => goTo(start)));
      if (parts.length > 1) fill(partButtons, parts.map(choice));
    }
    const part = parts.find(({ end }) => at <= end) ?? parts.at(-1);
    await load(part);
    if (closed) return;
    await seek((at - part.start) / 1000);
    press(partButtons.children, partButtons.children[parts.indexOf(part)]);
    setText(note, at < part.start || at > part.end ? `The clip has no picture of ${clock.time(at)}.` : "");
  }

  /** A browser cannot step, and does not tell the frame rate, so this seeks until the frame changes. */
  async function step(forward) {
    if (!loaded) return;
    const from = shownAt;
    if (!forward) return seek(from - NUDGE_SECONDS);
    for (let to = from + FRAME_SECONDS; shownAt === from && to < video.duration; to += FRAME_SECONDS)
      await seek(to);
  }

  const save = () =>
    loaded && download(`${link.view.id}-round-${round}-${parts.indexOf(loaded.part) + 1}.mp4`, loaded.file);
  const element = h(
    "div",
    { class: "clip", "data-harmless": true },
    h("div", { class: "picture" }, video, note),
    h("div", { class: "position" }, slider, time),
    h(
      "div",
      { class: "buttons" },
      button("−1", () => inTurn(() => step(false)), { "aria-label": "One frame back" }),
      play,
      button("+1", () => inTurn(() => step(true)), { "aria-label": "One frame on" }),
      button("Save", save),
    ),
    partButtons,
  );
  return {
    element,
    goTo: (at) => inTurn(() => goTo(at)),
    close() {
      closed = true;
      video.pause();
      URL.revokeObjectURL(video.src);
    },
  };
}

// Plays the table's camera by WHEP, and connects again whenever the frames stop.

import { sleep } from "../core/api.js";

const FROZEN_MS = 1500; // without a frame. A camera sends them even when nothing moves
const GIVE_UP_MS = 4000; // on a connection whose frames have stopped
const CONNECT_MS = 12_000; // until the first frame, which must be a key frame
const RETRY_MS = [500, 1000, 2000, 4000, 8000]; // roughly, after each failure in a row

/** Calls `onLive(true)` with each frame shown, and `onLive(false)` as soon as the one on show is old. */
export async function playLive(video, api, onLive) {
  let connection, frozen, deadline;
  let failures = 0;

  function endIn(ms) {
    clearTimeout(deadline);
    deadline = setTimeout(() => connection.abort(new Error("No frame has come.")), ms);
  }

  function onFrame() {
    failures = 0;
    onLive(true);
    clearTimeout(frozen);
    frozen = setTimeout(() => onLive(false), FROZEN_MS);
    endIn(GIVE_UP_MS);
  }

  // A hidden page needs no picture, and must not come back with an old one.
  document.addEventListener("visibilitychange", () => document.hidden && connection?.abort("hidden"));
  // A phone that is saving power plays nothing until it is touched.
  document.addEventListener("click", () => video.srcObject && video.play().catch(() => {}));

  for (;;) {
    while (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    connection = new AbortController();
    endIn(CONNECT_MS);
    await watch(video, api, connection.signal, onFrame).catch((why) => console.warn("Live video:", why));
    onLive(false);
    await sleep(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] * (0.5 + Math.random()));
  }
}

/** One connection, which lasts until it fails or `signal` ends it. */
async function watch(video, api, signal, onFrame) {
  const { url, ticket } = await api.attempt("POST", "/v1/video-tickets");
  // With no STUN server, and no wait for candidates: the media server's own are enough.
  const peer = new RTCPeerConnection();
  let nextFrame;
  const awaitFrame = () => (nextFrame = video.requestVideoFrameCallback(() => (onFrame(), awaitFrame())));
  try {
    const { receiver } = peer.addTransceiver("video", { direction: "recvonly" });
    await peer.setLocalDescription();
    const answer = await fetch(url, {
      method: "POST",
      headers: { Authorization: `Bearer ${ticket}`, "Content-Type": "application/sdp" },
      body: peer.localDescription.sdp,
      signal,
    });
    if (!answer.ok) throw new Error(`${url} answered ${answer.status}.`);
    await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
    video.srcObject = new MediaStream([receiver.track]);
    video.play().catch(() => {});
    awaitFrame();
    signal.throwIfAborted();
    await new Promise((_, fail) => signal.addEventListener("abort", () => fail(signal.reason)));
  } finally {
    if (nextFrame) video.cancelVideoFrameCallback(nextFrame);
    video.srcObject = null;
    peer.close();
  }
}

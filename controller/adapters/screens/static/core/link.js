// The live connection: the table's view and its events, and whether they can be trusted right now.

import { addressOf, sleep } from "./api.js";

const SILENCE_MS = 3000; // three pulses. A view comes every second, unless its frame names a slower `pulse`
const RECONNECT_MS = 700; // roughly, so that a crowd of screens does not come back all at once

/** Emits "view", "event", "state" (live, lost or asleep), "unauthorized" and "reconfigured". */
export class Link {
  view = null;
  state = "asleep";
  #api;
  #version; // the controller's
  #listensWhileHidden;
  #listeners = new Map();
  #connection = new AbortController();
  #viewAt = 0;
  #setup = null;
  #stopped = false;

  constructor(api, version, listensWhileHidden = false) {
    this.#api = api;
    this.#version = version;
    this.#listensWhileHidden = listensWhileHidden;
  }

  /** Returns a function that ends the listening. */
  on(kind, listener) {
    const others = () => (this.#listeners.get(kind) ?? []).filter((each) => each !== listener);
    this.#listeners.set(kind, [...others(), listener]);
    return () => this.#listeners.set(kind, others());
  }

  /** Draws now, and again with each new view. */
  watch(draw) {
    this.on("view", draw);
    draw(this.view);
  }

  /** Reads now, after each event that `matters`, and after any gap in which events were missed. */
  keepFresh(read, matters) {
    // A read that fails is made again by the next event or connection, and the lost banner says the rest.
    const refresh = () => read().catch((error) => console.warn(error));
    this.on("event", (event) => matters(event) && refresh());
    this.on("state", (state) => state === "live" && refresh());
    refresh();
  }

  get live() {
    return this.state === "live";
  }

  /** Counted from the controller's own figure, since this device's clock may be wrong. */
  get secondsLeft() {
    if (!this.live || this.view.seconds_left == null) return null;
    return Math.max(0, this.view.seconds_left - (performance.now() - this.#viewAt) / 1000);
  }

  /** Resolves once there is a view. */
  start() {
    document.addEventListener("visibilitychange", () => this.#mayRest && this.#connection.abort("hidden"));
    this.#stayConnected();
    return new Promise((resolve) => this.on("view", resolve));
  }

  stop() {
    this.#stopped = true;
    this.#connection.abort();
  }

  /** A browser allows six connections to a host, so a hidden tab gives its stream up. */
  get #mayRest() {
    return document.hidden && !this.#listensWhileHidden;
  }

  async #stayConnected() {
    while (!this.#stopped) {
      this.#connection = new AbortController();
      const error = await this.#follow().catch((error) => error);
      if (this.#stopped) return;
      if (error?.unknownToken) return this.#emit("unauthorized");
      const resting = this.#connection.signal.reason === "hidden";
      this.#setState(resting ? "asleep" : "lost");
      if (!resting) await sleep(RECONNECT_MS * (0.5 + 2 * Math.random()));
      while (this.#mayRest) {
        await new Promise((resolve) =>
          document.addEventListener("visibilitychange", resolve, { once: true }),
        );
      }
    }
  }

  async #follow() {
    if (this.view) this.#version = (await this.#api.attempt("GET", "/v1/me")).version;
    // A hung table loop leaves its last view on the stream, but cannot answer this.
    await this.#api.attempt("GET", "/v1/table");
    const connection = this.#connection;
    const expectView = (pulse = 1) => setTimeout(() => connection.abort(), pulse * SILENCE_MS);
    let silence = expectView();
    try {
      const options = { headers: this.#api.headers, signal: connection.signal, cache: "no-store" };
      const response = await fetch(addressOf("/v1/events?table=true"), options);
      for await (const { kind, pulse, data } of frames(response.body)) {
        if (kind !== "table") {
          this.#emit("event", data);
          continue;
        }
        clearTimeout(silence);
        silence = expectView(pulse);
        this.#show(data);
        if (this.#mayRest) connection.abort("hidden");
      }
    } finally {
      clearTimeout(silence);
      connection.abort();
    }
  }

  #show(view) {
    const setup = JSON.stringify([this.#version, view.game, view.journal_id, view.rules, view.limits]);
    this.#setup ??= setup;
    if (setup !== this.#setup) {
      this.stop();
      return this.#emit("reconfigured");
    }
    this.view = view;
    this.#viewAt = performance.now();
    this.#setState("live");
    this.#emit("view", view);
  }

  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.#emit("state", state);
  }

  #emit(kind, detail) {
    for (const listener of this.#listeners.get(kind) ?? []) {
      try {
        listener(detail);
      } catch (error) {
        reportError(error); // one part's mistake must not look like a lost controller
      }
    }
  }
}

/** Server-sent events. EventSource would do this, but it cannot send a token. */
async function* frames(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (unfinished + read.value).split("\n\n");
    unfinished = blocks.pop();
    for (const block of blocks) {
      const lines = block.split("\n");
      const field = (name) => lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
      const pulse = Number(field("pulse") ?? 1);
      if (field("data")) yield { kind: field("event"), pulse, data: JSON.parse(field("data")) };
    }
  }
}

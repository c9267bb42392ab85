// Asks one table how it stands, about once a second.
//
// Not a stream: a browser opens only six to one host without HTTP/2, and a hung table's stream stays open.

import { Refused, sleep } from "../core/api.js";

const EVERY_MS = 900; // a background tab's timers are rounded up to whole seconds
const REFUSED_EVERY_MS = 10_000; // a table counts unknown tokens against the address that they come from
const ANSWER_MS = 2000;
const UNREADABLE = { message: "This page cannot read its answer. Open the page at the newest table." };

export class WatchedTable {
  /** "connecting", "live", "silent" or "refused". */
  state = "connecting";
  /** The table's answer, only while it is live, so that no old figure passes for a present one. */
  summary = null;
  refusal = null;
  heardAt = null;
  onChange = () => {};
  #onUnknownToken;

  constructor(api, onUnknownToken) {
    this.api = api;
    this.address = api.base;
    const { host, pathname } = new URL(api.base);
    this.name = pathname.split("/").at(-1) || host; // until the table gives its id
    this.#onUnknownToken = onUnknownToken;
  }

  async start() {
    for (;;) {
      await this.#ask();
      try {
        this.onChange();
      } catch (error) {
        console.warn(error);
        this.#lose(UNREADABLE); // or its tile would go on showing the last answer that could be drawn
        this.onChange();
      }
      await sleep(this.state === "refused" ? REFUSED_EVERY_MS : EVERY_MS);
    }
  }

  async #ask() {
    // The reply forbids storing. If the request did, Chromium would repeat its CORS preflight each time.
    const read = () => this.api.attempt("GET", "/v1/summary", undefined, ANSWER_MS, "default");
    try {
      // One lost request raises no alarm.
      this.summary = await read().catch((error) =>
        error instanceof Refused ? Promise.reject(error) : read(),
      );
      [this.state, this.name, this.heardAt] = ["live", this.summary.table.id, Date.now()];
    } catch (error) {
      this.#lose(error instanceof Refused ? error : null);
      if (error.unknownToken) this.#onUnknownToken();
    }
  }

  #lose(refusal) {
    [this.state, this.summary, this.refusal] = [refusal ? "refused" : "silent", null, refusal];
  }
}

/** Why a table that is not live cannot be shown, as a `line` and a `detail`. */
export function whyUnseen({ state, refusal, heardAt }, clock) {
  if (state === "connecting") return { line: "Connecting…" };
  if (refusal?.unknownToken)
    return { line: "Token refused", detail: "This table's staff list does not have your token." };
  if (refusal?.code === "not_found")
    return { line: "Cannot be watched", detail: "It runs an older release, or its address is wrong." };
  if (refusal) return { line: "Cannot be watched", detail: refusal.message };
  // A browser hides a table's refusal of this page's origin, which then looks like silence.
  const detail = heardAt
    ? `Last heard ${clock.dayAndTime(heardAt)}.`
    : `It is down, runs an older release, or does not list ${location.host}. Run tableside doctor.`;
  return { line: "No answer", detail };
}

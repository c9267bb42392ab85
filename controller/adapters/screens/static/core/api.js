// Requests to the controller.

import { sentences, t } from "./language.js";

const ATTEMPTS = 4;
const ANSWER_MS = 5000;
const SLOW_ANSWER_MS = 130_000; // longer than the controller gives a report
const RETRY_MS = 400;
const PATIENT_MS = 1000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Relative to the page, so that the screens work under a proxy's prefix. */
export const addressOf = (path, base = ".") => base + path;

/** An error whose message is written for the person at the screen. */
export class Trouble extends Error {}

/** The controller said no, and changed nothing. */
export class Refused extends Trouble {
  constructor(status, { error, message }) {
    super(message);
    this.code = error;
    this.unknownToken = status === 401 || error === "too_many_failures";
  }
}

/** The request may or may not have been carried out. */
export class NoAnswer extends Trouble {
  inDoubt = true;

  constructor(cause = t("The table did not answer.")) {
    super(sentences(cause, t("Check the screen before you try again.")));
  }
}

export class Api {
  idPrefix = "";
  /** What a person is told of a refusal. */
  reword = (status, reply) => reply.message;

  /** `base` is another table's address. */
  constructor(token, base) {
    Object.assign(this, { token, base });
    this.headers = { Authorization: `Bearer ${token}` };
  }

  newId() {
    // Not randomUUID, which a page served over plain HTTP does not have.
    const words = crypto.getRandomValues(new Uint32Array(4));
    return this.idPrefix + Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
  }

  /** A list in `query` gives its name once for each value. */
  get(path, query = {}) {
    const pairs = Object.entries(query).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, value]),
    );
    const given = pairs.filter(([, value]) => value != null);
    return this.#insist("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path);
  }

  /** For what is costly to work out, and so is waited for and never asked again unbidden. */
  getSlow(path, query = {}) {
    return this.attempt("GET", `${path}?${new URLSearchParams(query)}`, undefined, SLOW_ANSWER_MS);
  }

  /** For what a screen cannot start without. An unattended one must outlast a restart. */
  async getPatiently(path, onSilence) {
    for (;;) {
      try {
        return await this.attempt("GET", path);
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        onSilence?.();
        await sleep(PATIENT_MS * (0.5 + Math.random()));
      }
    }
  }

  post(path, body) {
    return this.#insist("POST", path, body);
  }

  /** A POST that the controller carries out once, however often it has to be sent. */
  command(path, body = {}) {
    return this.post(path, { id: this.newId(), ...body });
  }

  delete(path) {
    return this.#insist("DELETE", path);
  }

  /** A request whose answer was lost is sent again unchanged, so with the same id. */
  async #insist(method, path, body) {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.attempt(method, path, body);
      } catch (error) {
        if (!(error instanceof NoAnswer) || attempt === ATTEMPTS) throw error;
        await sleep(RETRY_MS * attempt);
      }
    }
  }

  async attempt(method, path, body, patience = ANSWER_MS, cache = "no-store") {
    let response, reply;
    try {
      response = await fetch(addressOf(path, this.base), {
        method,
        headers: { ...this.headers, "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        cache,
        signal: AbortSignal.timeout(patience),
      });
      reply = await response.json();
    } catch {
      throw new NoAnswer();
    }
    if (response.ok) return reply;
    const refusal = new Refused(response.status, { ...reply, message: this.reword(response.status, reply) });
    const busy = response.status >= 500 || (response.status === 429 && !refusal.unknownToken);
    throw busy ? new NoAnswer(refusal.message) : refusal;
  }
}

/**
 * Wraps a read so that one runs at a time and an old answer never overwrites a newer one.
 * The promise is for a read that began after the call.
 */
export function oneAtATime(read) {
  let running = Promise.resolve();
  let waiting = null;
  return () => {
    waiting ??= running.then(() => {
      waiting = null;
      return read();
    });
    running = waiting.catch(() => {});
    return waiting;
  };
}

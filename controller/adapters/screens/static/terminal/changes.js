// One round's changes of bets, on their way to the table.
//
// New chips may be slow, since a wallet must pay for them. One lot is out at a time, and the taps made meanwhile
// go together as the next. Taking chips back needs no wallet, so it never waits behind them.

import { Trouble } from "../core/api.js";
import { except } from "./account.js";

export class Changes {
  #api;
  #seat;
  #onFailure;
  #out = null; // the change with new chips that has been sent: the bets that it has `taken` and `put`
  #next = null; // the one that waits for it
  #leaving = []; // bets that are only taken back, each as soon as it stands
  #withdrawing = false;

  /** `onFailure(error, change, dropped)` is told of a change that was not made, and of the one that waited for it. */
  constructor(api, seat, round, onFailure) {
    this.round = round;
    this.#api = api;
    this.#seat = seat;
    this.#onFailure = onFailure;
  }

  get #standing() {
    const { account } = this.#seat;
    return account?.round === this.round ? account.bets : [];
  }

  /** What `bets` will be once every change has been made. */
  appliedTo(bets = this.#standing) {
    const changes = [this.#out, this.#next].filter(Boolean);
    const put = changes.flatMap((change) => change.put);
    const taken = [...this.#leaving, ...changes.flatMap((change) => change.taken)];
    return except([...bets, ...except(put, bets)], taken);
  }

  /** Returns the change that will carry the new chips, if there are any. */
  ask({ taken, put }) {
    const next = this.#next ?? { taken: [], put: [] };
    const sent = except(taken, next.put);
    next.put = [
      ...except(next.put, taken),
      ...put.map(({ on, stake }) => ({ id: this.#api.newId(), on, stake })),
    ];
    // A move's old chips stay until its new ones are paid for.
    (put.length ? next.taken : this.#leaving).push(...sent);
    this.#next = next.put.length ? next : null;
    if (!this.#next) this.#leaving.push(...next.taken);
    this.#cancelIfUnwanted();
    this.#advance();
    return put.length ? next : null;
  }

  /** Betting has closed, so what has not been sent never will be. */
  dropWaiting(message) {
    const dropped = this.#next;
    this.#next = null;
    if (dropped) this.#onFailure(new Trouble(message), dropped);
  }

  /** With one of its ids blocked, a change cannot land, however late its wallet answers. */
  #cancelIfUnwanted() {
    const out = this.#out;
    if (!out || out.cancelled || except(out.put, this.#leaving).length) return;
    out.cancelled = true;
    this.#leaving.push(...out.taken);
    // If this comes too late, the chips are withdrawn like any others.
    this.#api.delete(`/v1/bets/${encodeURIComponent(out.put[0].id)}?only_block=true`).catch(() => {});
  }

  #advance() {
    const standing = this.#standing.filter((bet) => this.#leaving.some(({ id }) => id === bet.id));
    if (!this.#withdrawing && standing.length) this.#withdraw(standing).catch(reportError);
    if (!this.#withdrawing && !this.#out && this.#next) this.#place().catch(reportError);
    this.#seat.changed();
  }

  async #place() {
    const change = (this.#out = this.#next);
    this.#next = null;
    try {
      await this.#seat.changeBets(this.round, change);
    } catch (error) {
      if (!change.cancelled || error.inDoubt) this.#fail(error, change);
    } finally {
      this.#out = null;
      this.#advance();
    }
  }

  async #withdraw(taken) {
    this.#withdrawing = true;
    try {
      await this.#seat.changeBets(this.round, { taken, put: [] });
    } catch (error) {
      // If some have gone by another way, the rest are asked for again.
      if (error.code === "not_standing" && except(taken, this.#standing).length) return;
      this.#leaving = except(this.#leaving, taken);
      this.#fail(error, { taken, put: [] });
    } finally {
      this.#withdrawing = false;
      this.#advance();
    }
  }

  /** The taps that waited were meant for a table on which this change had been made. */
  #fail(error, change) {
    const dropped = this.#next;
    this.#next = null;
    this.#onFailure(error, change, dropped);
  }
}

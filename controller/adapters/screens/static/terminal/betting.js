// Every change to a player's bets. Each says what the bets should be, and happens whole or is put back.

import { NoAnswer, Trouble } from "../core/api.js";
import { sum } from "../core/money.js";
import { attempt } from "../core/notices.js";
import { betName, limitsOf } from "../game/game.js";
import { totalsOf } from "../parts/chips.js";

/** The bets of `these` that have no like in `those`. */
function without(these, those) {
  const unmatched = [...those];
  return these.filter((bet) => {
    const like = unmatched.findIndex(({ on, stake }) => on === bet.on && stake === bet.stake);
    if (like >= 0) unmatched.splice(like, 1);
    return like < 0;
  });
}

/** The newest of `bets` that are like those `wanted`. */
function likesIn(bets, wanted) {
  const others = without(bets.toReversed(), wanted);
  return bets.filter((bet) => !others.includes(bet));
}

/** The player must not miss this, so it stays on the screen until they dismiss it. */
class PartlyDone extends Trouble {
  sticky = true;
}

export class Betting {
  #session;
  #seat;
  #wagers;
  #queue = Promise.resolve();
  #done = { round: null, changes: [] }; // for undo

  constructor(session, seat, wagers) {
    this.#session = session;
    this.#seat = seat;
    this.#wagers = wagers;
  }

  get open() {
    const { live, view } = this.#session.link;
    return live && view.phase === "betting" && !view.bets_paused;
  }

  get canUndo() {
    return this.#done.round === this.#session.link.view.round && this.#done.changes.length > 0;
  }

  add(on, stake) {
    return this.#change((bets) => [...bets, { on, stake }]);
  }

  /** Takes the player's own stack off a spot, or failing that the last call bet with a chip there. */
  remove(on) {
    return this.#change((bets) => {
      if (bets.some((bet) => bet.on === on)) return bets.filter((bet) => bet.on !== on);
      const covering = bets.findLast((bet) => on in this.#wagers.get(bet.on).chips);
      if (!covering) throw new Trouble(`You have no chips on ${betName(on)}.`);
      return bets.filter((bet) => bet !== covering);
    });
  }

  move(from, to) {
    return this.#change((bets) => {
      const stake = sum(bets.filter((bet) => bet.on === from).map((bet) => bet.stake));
      if (!stake) throw new Trouble(`You have no chips to move on ${betName(from)}.`);
      return [...bets.filter((bet) => bet.on !== from), { on: to, stake }];
    });
  }

  clear() {
    return this.#change(() => []);
  }

  /** Adds whatever of the last round's bets is not on the table already. */
  rebet() {
    const again = this.#seat.last.bets.filter((bet) => this.#wagers.has(bet.on));
    return this.#change((bets) => [...bets, ...without(again, bets)]);
  }

  undo() {
    return this.#inTurn(async (round) => {
      if (!this.canUndo) return;
      const { taken, put } = this.#done.changes.at(-1);
      const { bets } = this.#seat.account;
      await this.#changeWhole(round, { taken: likesIn(bets, put), put: taken });
      this.#done.changes.pop();
    });
  }

  #change(wanted) {
    return this.#inTurn(async (round) => {
      const before = this.#seat.account.bets;
      const after = wanted(before);
      const change = { taken: without(before, after), put: without(after, before) };
      if (!change.taken.length && !change.put.length) return;
      await this.#changeWhole(round, change);
      if (this.#done.round !== round) this.#done = { round, changes: [] };
      this.#done.changes.push(change);
    });
  }

  /** Taps are carried out in order, and only in the round in which they were made. */
  #inTurn(work) {
    const { link } = this.#session;
    const { round } = link.view;
    const turn = async () => {
      if (this.#seat.account?.round !== round) await this.#seat.refresh();
      if (!this.open || link.view.round !== round)
        throw new Trouble("Betting is not open, so nothing was changed.");
      await work(round);
      this.#seat.changed();
    };
    this.#queue = this.#queue.then(() => attempt(turn)).catch(reportError);
    return this.#queue;
  }

  /** Touches only its own bets, since the same player may be betting from another device too. */
  async #changeWhole(round, { taken, put }) {
    const before = this.#seat.account.bets;
    this.#checkLimits(before, [...without(before, taken), ...put]);
    const slips = this.#slipsFor(put);
    const standing = (bets) => bets.filter(({ id }) => this.#seat.account.bets.some((bet) => bet.id === id));
    try {
      await this.#send(round, taken, slips);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      if (error instanceof NoAnswer) {
        throw new PartlyDone(
          "The table did not answer, so that change may be only partly made. Check your chips.",
        );
      }
      const putBack = this.#slipsFor(without(taken, standing(taken)));
      if (!putBack.length && !standing(slips).length) throw error;
      // Whether this works shows in the bets that stand afterwards.
      await this.#send(round, standing(slips), putBack).catch(() => {});
      const [gone, added] = [without(putBack, standing(putBack)), standing(slips)];
      if (!gone.length && !added.length) throw new Trouble(`${error.message} Your bets are as they were.`);
      throw new PartlyDone(`${error.message} ${this.#describe(gone, added)}`);
    }
  }

  #describe(gone, added) {
    const { money } = this.#session;
    const list = (bets) => bets.map(({ on, stake }) => `${money.brief(stake)} on ${betName(on)}`).join(", ");
    return [
      "Only part of the change was made.",
      gone.length && `Off the table, and back in your balance: ${list(gone)}.`,
      added.length && `Placed: ${list(added)}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  /** The controller has the last word. Asking first keeps a stack from being lifted for a move that must fail. */
  #checkLimits(before, wanted) {
    const { link, money } = this.#session;
    const already = totalsOf(before, this.#wagers);
    for (const [position, total] of totalsOf(wanted, this.#wagers)) {
      if (total === already.get(position)) continue;
      const [least, most] = limitsOf(position, link.view.limits);
      if (total < least) throw new Trouble(`The minimum on ${betName(position)} is ${money.brief(least)}.`);
      if (total > most) throw new Trouble(`The maximum on ${betName(position)} is ${money.brief(most)}.`);
    }
  }

  #slipsFor(bets) {
    const { api, me } = this.#session;
    return bets.map(({ on, stake }) => ({ id: api.newId(), player: me.name, on, stake }));
  }

  /** Withdraws before it places, so that the player never has more at stake than they asked for. */
  async #send(round, taken, slips) {
    const { api } = this.#session;
    try {
      // Newest first: the oldest bet on a position is the one that met its minimum.
      for (const { id } of taken.toReversed()) await api.delete(`/v1/bets/${encodeURIComponent(id)}`);
      const { results } = slips.length ? await api.post("/v1/bets", { round, bets: slips }) : { results: [] };
      const refused = results.find(({ status }) => status !== "accepted");
      if (refused) throw new Trouble(refused.message);
    } finally {
      await this.#seat.refresh();
    }
  }
}

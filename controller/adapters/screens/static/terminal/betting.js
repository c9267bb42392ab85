// Every change to a player's bets. Each says what the bets should be, and is made whole or not at all.

import { Trouble } from "../core/api.js";
import { sum } from "../core/money.js";
import { attempt } from "../core/notices.js";
import { betName } from "../game/game.js";
import { PAUSED, TOO_LATE, checkLimits, inPlayersWords } from "./refusals.js";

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

export class Betting {
  #session;
  #seat;
  #wagers;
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
    return this.#change((bets) =>
      bets.some((bet) => this.#mayTakeBack(bet)) ? bets.filter((bet) => !this.#mayTakeBack(bet)) : [],
    );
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
      const standing = likesIn(bets, put);
      if (standing.length < put.length) {
        this.#done.changes = [];
        throw new Trouble("Those chips have been changed on another screen, so there is nothing to undo.");
      }
      await this.#send(round, { taken: standing, put: taken });
      this.#done.changes.pop();
    });
  }

  #change(wanted) {
    return this.#inTurn(async (round) => {
      const before = this.#seat.account.bets;
      const after = wanted(before);
      const change = { taken: without(before, after), put: without(after, before) };
      if (!change.taken.length && !change.put.length) return;
      await this.#send(round, change);
      if (this.#done.round !== round) this.#done = { round, changes: [] };
      this.#done.changes.push(change);
    });
  }

  /** Taps are carried out in order, and only if betting was open for them and still is. */
  #inTurn(work) {
    const { link } = this.#session;
    const [{ round, bets_paused: paused }, wasOpen] = [link.view, this.open];
    const turn = async () => {
      if (!wasOpen) throw new Trouble(paused ? PAUSED : "Betting is closed. Wait for the next round.");
      if (this.#seat.account?.round !== round) await this.#seat.read();
      if (link.view.phase !== "betting" || link.view.round !== round) throw new Trouble(TOO_LATE);
      await work(round);
      this.#seat.changed();
    };
    return this.#seat.inTurn(() => attempt(turn)).catch(reportError);
  }

  /** Names only the bets that it means, since the same player may be betting from another device too. */
  async #send(round, change) {
    const { account } = this.#seat;
    const { taken, put } = change;
    if (!taken.every((bet) => this.#mayTakeBack(bet)))
      throw new Trouble("That bet was not placed at a terminal. Take it back where you placed it.");
    checkLimits(this.#session, account.bets, [...without(account.bets, taken), ...put]);
    try {
      await this.#seat.changeBets(
        round,
        taken.map(({ id }) => id),
        put,
      );
    } catch (error) {
      // Undo must not reach past a change that may have been made.
      if (error.inDoubt) this.#done.changes = [];
      throw inPlayersWords(error, this.#session, account, change);
    }
  }

  #mayTakeBack(bet) {
    return bet.id.startsWith(this.#session.api.idPrefix);
  }
}

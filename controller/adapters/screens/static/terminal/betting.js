// What each tap and tool does to a player's bets. It is judged and shown at once, and `Changes` sees it through.

import { Trouble } from "../core/api.js";
import { t } from "../core/language.js";
import { sum } from "../core/money.js";
import { forgetRefusal, refuse, whileSame } from "../core/notices.js";
import { betName } from "../game/game.js";
import { totalsOf } from "../parts/chips.js";
import { except } from "./account.js";
import { Changes } from "./changes.js";
import { PAUSED, TOO_LATE, checkLimits, checkMoney, inPlayersWords } from "./refusals.js";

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
const likesIn = (bets, wanted) => except(bets, without(bets.toReversed(), wanted));

export class Betting {
  /** Whether the latest change was refused for want of money. */
  lacksMoney = false;
  /** Called when the player has put chips down. */
  onChips = () => {};
  #session;
  #seat;
  #changes;
  #done = []; // for undo: what each step has `taken` and `put`, and the change that is its `carrier`

  constructor(session, seat) {
    this.#session = session;
    this.#seat = seat;
    session.link.watch(({ round, phase }) => {
      if (phase !== "betting" || round !== this.#changes?.round) this.#changes?.dropWaiting(TOO_LATE);
      if (round === this.#changes?.round) return;
      this.#changes = new Changes(session.api, seat, round, (...failure) => this.#failed(...failure));
      [this.#done, this.lacksMoney] = [[], false];
      seat.changed();
    });
  }

  get open() {
    const { live, view } = this.#session.link;
    return live && view.phase === "betting" && !view.bets_paused;
  }

  /** The bets as the player has asked for them. The table may not have them all yet. */
  get bets() {
    return this.#changes.appliedTo();
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  /**
   * The stacks to draw: their `totals` by place, and the places that are `pending`.
   * A stack that is being taken back stays in sight, as pending, for as long as it stands.
   */
  stacks(totalsFor = (bets) => totalsOf(bets, this.#session.wagers)) {
    const { betsOnShow } = this.#seat;
    const [standing, wanted] = [betsOnShow, this.#changes.appliedTo(betsOnShow)].map(totalsFor);
    const totals = new Map([...standing, ...wanted]);
    return { totals, pending: [...totals.keys()].filter((on) => standing.get(on) !== wanted.get(on)) };
  }

  add(on, stake) {
    this.#step(() => ({ put: [{ on, stake }] }));
  }

  /** Takes the player's own stack off a spot, or failing that the last call bet with a chip there. */
  remove(on) {
    this.#step((bets) => {
      const own = bets.filter((bet) => bet.on === on);
      const covering = bets.findLast((bet) => on in this.#session.wagers.get(bet.on).chips);
      if (!own.length && !covering)
        throw new Trouble(t("You have no chips on {bet}.", { bet: betName(on) }));
      return { taken: own.length ? own : [covering] };
    });
  }

  move(from, to) {
    this.#step((bets) => {
      const taken = bets.filter((bet) => bet.on === from);
      if (!taken.length) throw new Trouble(t("You have no chips to move on {bet}.", { bet: betName(from) }));
      return { taken, put: [{ on: to, stake: sum(taken.map((bet) => bet.stake)) }] };
    });
  }

  clear() {
    this.#step((bets) => {
      const own = bets.filter((bet) => this.#mayTakeBack(bet));
      return { taken: own.length ? own : bets };
    });
  }

  /** Adds whatever of the last round's bets is not on the table already. */
  rebet() {
    const again = this.#seat.last.bets.filter((bet) => this.#session.wagers.has(bet.on));
    this.#step((bets) => ({ put: without(again, bets) }));
  }

  /** Adds as much again to every bet, those that are still on their way included. */
  double() {
    this.#step((bets) => {
      const stakes = new Map();
      for (const { on, stake } of bets) stakes.set(on, (stakes.get(on) ?? 0) + stake);
      return { put: [...stakes].map(([on, stake]) => ({ on, stake })) };
    });
  }

  undo() {
    this.#attempt((bets) => {
      const { taken, put } = this.#done.at(-1);
      const standing = likesIn(bets, put);
      if (standing.length < put.length) {
        this.#done = [];
        throw new Trouble(t("Those chips have changed since, so there is nothing to undo."));
      }
      this.#ask(bets, { taken: standing, put: taken });
      this.#done.pop();
    });
  }

  #step(changeFor) {
    this.#attempt((bets) => {
      const change = { taken: [], put: [], ...changeFor(bets) };
      if (change.taken.length || change.put.length)
        this.#done.push({ ...change, carrier: this.#ask(bets, change) });
    });
  }

  #attempt(work) {
    forgetRefusal();
    this.lacksMoney = false;
    try {
      const { bets_paused: paused } = this.#session.link.view;
      if (!this.open) throw new Trouble(paused ? PAUSED : t("Betting is closed. Wait for the next round."));
      work(this.bets);
    } catch (error) {
      this.#tell(error);
    }
    this.#seat.changed();
  }

  /** Names only the bets that it means, since the same player may be betting from another device too. */
  #ask(bets, change) {
    if (!change.taken.every((bet) => this.#mayTakeBack(bet)))
      throw new Trouble(t("That bet was not placed at a terminal. Take it back where you placed it."));
    checkLimits(this.#session, bets, [...except(bets, change.taken), ...change.put]);
    checkMoney(this.#session, this.#seat, bets, change);
    if (change.put.length) this.onChips();
    return this.#changes.ask(change);
  }

  #failed(error, change, dropped) {
    // Undo must not reach past a change that may have been made, or put back what never left.
    const mayUndo = ({ carrier }) => !carrier || (carrier !== change && carrier !== dropped);
    this.#done = error.inDoubt || !change.put.length ? [] : this.#done.filter(mayUndo);
    this.#tell(inPlayersWords(error, this.#session, this.#seat, change));
    this.lacksMoney ||= error.code === "insufficient_funds";
    this.#seat.changed();
  }

  #tell(error) {
    if (!(error instanceof Trouble)) throw error;
    this.lacksMoney = Boolean(error.lacksMoney);
    const lasts = error.sticky ? undefined : whileSame((view) => [view.round, view.phase === "betting"]);
    refuse(error.message, { sticky: error.sticky, lasts });
  }

  #mayTakeBack(bet) {
    return bet.id.startsWith(this.#session.api.idPrefix);
  }
}

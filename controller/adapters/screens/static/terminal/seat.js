// One player's money and bets. A tap costs one request, and a round in which they only bet costs no more.

import { Trouble, oneAtATime, sleep } from "../core/api.js";
import { notify } from "../core/notices.js";
import { afterChoice, afterRound, inNewRound, partFrom, partIn } from "./account.js";
import { playsFromWallet } from "./wallet.js";

const MOST_SPREAD_MS = 2000;
const AGAIN_MS = 1000;
const SHARES = ["payouts", "reversed", "prison"];

export class Seat {
  /** As `GET /v1/players/{player}` gives it, or null until it has come. */
  account = null;
  /** The last finished round that the player had bets in: its `round`, those `bets`, `staked`, `paid` and `held`. */
  last = null;
  #session;
  #watchers = new Set();
  #queue = Promise.resolve();
  #placedHere = new Set(); // the ids of this round's bets, whose events are no news
  #readsDue = 0;
  #lastIsDue = true;
  #wasPlaying = null; // a round whose end this terminal did not see

  constructor(session) {
    this.#session = session;
    const { link } = session;
    link.on("event", (event) => this.inTurn(() => this.#follow(event)).catch(reportError));
    link.on("state", (state) => {
      if (state !== "live") return;
      this.#lastIsDue = true; // a correction may have been missed
      this.catchUp();
    });
    link.on("view", () => this.changed());
    this.catchUp();
  }

  /** Draws whenever the table or the player's part in it changes. Returns a function that ends that. */
  watch(draw) {
    this.#watchers.add(draw);
    return () => this.#watchers.delete(draw);
  }

  changed() {
    if (this.account) for (const draw of this.#watchers) draw(this.#session.link.view, this.account);
  }

  /** The bets to draw: those in play, or those just settled for as long as the result is shown. */
  get betsOnShow() {
    const { phase, round } = this.#session.link.view;
    if (phase === "result" && this.last?.round === round) return this.last.bets;
    return this.account.round === round ? this.account.bets : [];
  }

  /** Reads, changes and events take turns, so that an older account never replaces a newer one. */
  inTurn(work) {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** Every change of bets goes through here, in turn. It is made whole or not at all. */
  async changeBets(round, withdraw, bets) {
    const { api, me } = this.#session;
    const slips = bets.map(({ on, stake }) => ({ id: api.newId(), on, stake }));
    for (const { id } of slips) this.#placedHere.add(id);
    try {
      const change = { round, player: me.name, withdraw, bets: slips };
      this.#take((await api.command("/v1/bet-changes", change)).account);
    } catch (error) {
      if (error.inDoubt) for (const { id } of slips) this.#placedHere.delete(id);
      if (error.inDoubt || error.code === "not_standing") this.catchUp();
      throw error;
    }
  }

  /** Reads the account, in turn. */
  async read() {
    const { api, me } = this.#session;
    this.#take(await api.get(`/v1/players/${encodeURIComponent(me.name)}`), { unforeseen: true });
  }

  /** Reads until it has an answer. A read that every terminal may be making is `spread` over a moment. */
  async catchUp({ spread = false } = {}) {
    const { link } = this.#session;
    this.#readsDue += 1;
    // A choice has only seconds, and most of them are the player's.
    if (spread) await sleep(Math.random() * Math.min(MOST_SPREAD_MS, link.view.rules.decision_seconds * 150));
    try {
      await this.#readAll();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      if (link.live) setTimeout(() => this.catchUp({ spread: true }), AGAIN_MS);
    } finally {
      this.#readsDue -= 1;
    }
  }

  #readAll = oneAtATime(async () => {
    await this.inTurn(() => this.read());
    if (!this.#lastIsDue) return;
    this.#lastIsDue = false; // first, so that a correction during the read makes it due again
    const { rounds } = await this.pastRounds(2).catch((error) => {
      this.#lastIsDue = true;
      throw error;
    });
    const [newest] = rounds;
    if (newest && newest.round >= (this.last?.round ?? 0)) this.#end(partFrom(newest), this.#wasPlaying);
  });

  #take(account, { unforeseen = false } = {}) {
    const before = this.account;
    this.account = account;
    const left = before?.bets.length && (account.round !== before.round || !account.bets.length);
    if (unforeseen && left) [this.#lastIsDue, this.#wasPlaying] = [true, before.round];
    this.changed();
  }

  /** Only a wallet can say that money has reached it, so its balance is read and never worked out. */
  #foresee(account) {
    const { balance } = this.account;
    if (account.balance === balance || !playsFromWallet(this.#session)) return this.#take(account);
    this.#take({ ...account, balance });
    this.catchUp({ spread: true });
  }

  #end(part, watched) {
    const news = part.isVoid && part.round === watched && this.last?.round !== part.round;
    if (news)
      notify(`Round ${part.round} is void. Your stake of ${this.#session.money.brief(part.staked)} is back.`);
    this.last = part;
    this.changed();
  }

  #follow(event) {
    const { account } = this;
    const inAWhile = () => void this.catchUp({ spread: true });
    if (!account) return;
    switch (event.type) {
      case "round_opened":
        this.#placedHere.clear();
        return this.#take(inNewRound(account, event));
      case "bets_accepted":
        return event.bets.every(({ id }) => this.#placedHere.has(id)) || inAWhile();
      case "bet_withdrawn":
        return (account.bets.some(({ id }) => id === event.bet) || this.#readsDue) && inAWhile();
      case "decisions_opened":
        return (account.bets.length || this.#readsDue) && inAWhile();
      case "decided":
        return this.#readsDue ? inAWhile() : this.#foresee(afterChoice(account, event));
      case "round_settled":
      case "round_void":
        // An account that is known to be behind is no ground to build on.
        this.#lastIsDue ||= this.#readsDue > 0;
        if (this.#readsDue) return inAWhile();
        if (account.bets.length && account.round === event.round)
          this.#end(partIn(account, event), event.round);
        return this.#foresee(afterRound(account, event));
      case "round_corrected":
        this.#lastIsDue ||= event.round === this.last?.round || this.#readsDue > 0;
        return (
          (this.#lastIsDue || account.prison.length || SHARES.some((name) => name in event)) && inAWhile()
        );
      default:
        if ("player" in event) this.catchUp();
        else if (SHARES.some((name) => name in event)) inAWhile();
    }
  }

  /** A page of the player's finished rounds, newest first, each with the bets that stood. */
  async pastRounds(limit, before) {
    const { api, me } = this.#session;
    const page = await api.get("/v1/rounds", { player: me.name, limit, before });
    const rounds = [];
    for (const round of page.rounds.filter(({ status }) => status !== "open")) {
      const { bets } = await api.get(`/v1/rounds/${round.round}/bets`, { player: me.name });
      const stood = bets.filter(({ status }) => status !== "withdrawn");
      if (stood.length) rounds.push({ ...round, bets: stood });
    }
    return { rounds, next: page.next };
  }
}

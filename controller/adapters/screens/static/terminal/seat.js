// One player's money and bets. A tap costs one request, and a round in which they only bet costs no more.

import { Trouble, oneAtATime, sleep } from "../core/api.js";
import { t } from "../core/language.js";
import { notify } from "../core/notices.js";
import {
  afterChange,
  afterChoice,
  afterRound,
  except,
  inNewRound,
  isWin,
  partFrom,
  partIn,
} from "./account.js";
import { Wallet, playsFromWallet } from "./wallet.js";

const MOST_SPREAD_MS = 2000;
const AGAIN_MS = 1000;
const SLOW_MS = 1000;
const PAGE = 10; // of past rounds
const SHARES = ["payouts", "reversed", "prison"];

export class Seat {
  /** The last finished round that the player had bets in: its `round`, those `bets`, `staked`, `paid` and `held`. */
  last = null;
  /** The same for the last round that they won, if it is recent or this terminal saw it. */
  lastWin = null;
  #session;
  #account = null; // the table's
  #wallet;
  #watchers = new Set();
  #queue = Promise.resolve();
  #placedHere = new Map(); // this round's bets by id: true until the account has been given them
  #overdue = 0; // requests
  #readsDue = 0;
  #lastIsDue = true;
  #wasPlaying = null; // a round whose end this terminal did not see

  constructor(session) {
    this.#session = session;
    const { link } = session;
    this.#wallet = playsFromWallet(session) ? new Wallet(session, () => this.changed()) : null;
    link.on("event", (event) => this.#inTurn(() => this.#follow(event)).catch(reportError));
    link.on("state", (state) => {
      if (state !== "live") return;
      this.#lastIsDue = true; // a correction may have been missed
      this.catchUp();
    });
    link.on("view", () => this.changed());
    this.catchUp();
  }

  /** As `GET /v1/players/{player}` gives it, or null until it has come. */
  get account() {
    return this.#account && { ...this.#account, ...this.#wallet?.figures };
  }

  get isUpToDate() {
    return this.#account?.round === this.#session.link.view.round && !this.#readsDue;
  }

  /** Whether something that the player asked for is taking long. */
  get isSlow() {
    return this.#overdue > 0;
  }

  /** Draws whenever the table or the player's part in it changes. Returns a function that ends that. */
  watch(draw) {
    this.#watchers.add(draw);
    return () => this.#watchers.delete(draw);
  }

  changed() {
    const { account } = this;
    if (account) for (const draw of this.#watchers) draw(this.#session.link.view, account);
  }

  /** The bets to draw: those in play, or those just settled for as long as the result is shown. */
  get betsOnShow() {
    const { phase, round } = this.#session.link.view;
    if (phase === "result" && this.last?.round === round) return this.last.bets;
    return this.account.round === round ? this.account.bets : [];
  }

  /** Makes a change whole or not at all. Its events may tell of that first, since the reply waits for a wallet's balance. */
  async changeBets(round, { taken, put }) {
    const { api, link, me } = this.#session;
    for (const { id } of put) this.#placedHere.set(id, true);
    const change = { round, player: me.name, withdraw: taken.map(({ id }) => id), bets: put };
    const reply = api.command("/v1/bet-changes", change).then(({ account }) => account);
    this.#wallet?.follow(reply).catch(() => {}); // a refusal is dealt with below
    let stopWatching;
    const shown = new Promise((resolve) => {
      const isMade = ({ bets }) => !except(put, bets).length && except(taken, bets).length === taken.length;
      stopWatching = this.watch((view, account) => isMade(account) && resolve());
    });
    const applied = reply.then(() =>
      // Once betting has closed, the account may be past this round's end, and is no ground to build on.
      link.live && link.view.phase === "betting"
        ? this.#inTurn(() => this.#apply({ round, taken, put }))
        : this.catchUp(),
    );
    try {
      await this.awaitAnswer(Promise.race([applied, shown]));
    } catch (error) {
      if (error.inDoubt) for (const { id } of put) this.#placedHere.delete(id);
      if (error.inDoubt) this.catchUp();
      else if (error.code === "not_standing") await this.catchUp();
      throw error;
    } finally {
      stopWatching();
    }
  }

  /** For every request of the player's that may move money. */
  async awaitAnswer(request) {
    let late = false;
    const timer = setTimeout(() => ((late = true), (this.#overdue += 1), this.changed()), SLOW_MS);
    try {
      return await request;
    } catch (error) {
      if (error.code === "insufficient_funds") this.#wallet?.doubt();
      else this.#wallet?.readSoon();
      throw error;
    } finally {
      clearTimeout(timer);
      if (late) this.#overdue -= 1;
      this.changed();
    }
  }

  /** Reads and events take turns, so that an older account never replaces a newer one. No turn waits for a wallet. */
  #inTurn(work) {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** Its reply and its event both tell of a new bet. Only the first counts, or it could bring a withdrawn bet back. */
  #apply({ round, taken, put = [] }) {
    const news = put.filter(({ id }) => this.#placedHere.get(id));
    for (const { id } of news) this.#placedHere.set(id, false);
    if (this.#account)
      this.#take(afterChange(this.#account, { round, taken, put: news }, this.#session.wagers));
  }

  async #read() {
    const { api, me } = this.#session;
    const query = { wallet: this.#wallet && false };
    this.#take(await api.get(`/v1/players/${encodeURIComponent(me.name)}`, query), { unforeseen: true });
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
    await this.#inTurn(() => this.#read());
    if (!this.#lastIsDue) return;
    this.#lastIsDue = false; // first, so that a correction during the read makes it due again
    const { rounds } = await this.pastRounds().catch((error) => {
      this.#lastIsDue = true;
      throw error;
    });
    const parts = rounds.map(partFrom);
    const win = parts.find(isWin);
    if (win && win.round >= (this.lastWin?.round ?? 0)) this.lastWin = win;
    else if (parts.some(({ round }) => round === this.lastWin?.round)) this.lastWin = win ?? null; // corrected
    if (parts.length && parts[0].round >= (this.last?.round ?? 0)) this.#end(parts[0], this.#wasPlaying);
  });

  #take(account, { unforeseen = false } = {}) {
    const before = this.#account;
    this.#account = account;
    const left = before?.bets.length && (account.round !== before.round || !account.bets.length);
    if (unforeseen && left) [this.#lastIsDue, this.#wasPlaying] = [true, before.round];
    this.changed();
  }

  #end(part, watched) {
    const news = part.isVoid && part.round === watched && this.last?.round !== part.round;
    const stake = { round: part.round, amount: this.#session.money.brief(part.staked) };
    if (news) notify(t("Round {round} is void. Your stake of {amount} is back.", stake));
    this.last = part;
    if (isWin(part)) this.lastWin = part;
    this.changed();
  }

  #follow(event) {
    const account = this.#account;
    const inAWhile = () => void this.catchUp({ spread: true });
    if (!account) return;
    switch (event.type) {
      case "round_opened":
        this.#placedHere.clear();
        return this.#take(inNewRound(account, event));
      case "bets_accepted":
        if (event.bets.every(({ id }) => this.#placedHere.has(id)))
          return this.#apply({ round: event.round, put: event.bets });
        this.#wallet?.readSoon();
        return inAWhile();
      case "bet_withdrawn":
        if (!this.#placedHere.has(event.bet)) this.#wallet?.readSoon();
        return this.#apply({ round: event.round, taken: [{ id: event.bet }] });
      case "decisions_opened":
        return (account.bets.length || this.#readsDue) && inAWhile();
      case "decided":
        return this.#readsDue ? inAWhile() : this.#take(afterChoice(account, event));
      case "round_settled":
      case "round_void":
        // An account that is known to be behind is no ground to build on.
        this.#lastIsDue ||= this.#readsDue > 0;
        if (this.#readsDue) return inAWhile();
        if (account.bets.length && account.round === event.round)
          this.#end(partIn(account, event), event.round);
        return this.#take(afterRound(account, event));
      case "round_corrected":
        if (event.round === this.lastWin?.round && "payouts" in event) this.lastWin = null;
        this.#lastIsDue ||= "payouts" in event || event.round === this.last?.round || this.#readsDue > 0;
        return (
          (this.#lastIsDue || account.prison.length || SHARES.some((name) => name in event)) && inAWhile()
        );
      default:
        if ("player" in event) this.catchUp();
        else if (SHARES.some((name) => name in event)) inAWhile();
    }
  }

  /** A page of the player's finished rounds, newest first, each with the bets that stood. */
  async pastRounds(before) {
    const { api, me } = this.#session;
    const page = await api.get("/v1/rounds", { player: me.name, bets: true, limit: PAGE, before });
    const rounds = [];
    for (const round of page.rounds.filter(({ status }) => status !== "open")) {
      let { bets, bets_next: after } = round;
      while (after != null) {
        const more = await api.get(`/v1/rounds/${round.round}/bets`, { player: me.name, after });
        [bets, after] = [[...bets, ...more.bets], more.next];
      }
      const stood = bets.filter(({ status }) => status !== "withdrawn");
      if (stood.length) rounds.push({ ...round, bets: stood });
    }
    // A page may hold only rounds in which the player took everything back.
    return rounds.length || page.next === null ? { rounds, next: page.next } : this.pastRounds(page.next);
  }
}

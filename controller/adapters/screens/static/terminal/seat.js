// One player's money and bets, as the controller last gave them.

import { oneAtATime } from "../core/api.js";

// Every terminal hears these at the same moment, and none of them moves money.
const ONLY_NEWS = ["bets_closed", "ball_launched", "no_spin", "card", "misread", "result", "shuffled"];
const ROUND_ENDS = ["round_settled", "round_void"];

export class Seat {
  /** The reply of `GET /v1/players/{player}`, or null until it has come. */
  account = null;
  /** The last finished round that the player had bets in: its `round` and those `bets`. */
  last = null;
  #api;
  #link;
  #player;
  #watchers = [];
  #lastBetIn = null; // a round

  constructor({ api, link, me }) {
    this.#api = api;
    this.#link = link;
    this.#player = me.name;
    this.refresh = oneAtATime(async () => {
      this.account = await api.get(`/v1/players/${encodeURIComponent(me.name)}`);
      if (this.account.bets.length) this.#lastBetIn = this.account.round;
      this.changed();
    });
    link.on("event", ({ type, round }) => type === "bets_accepted" && (this.#lastBetIn = round));
    link.keepFresh(this.refresh, ({ type }) => !ONLY_NEWS.includes(type));
    link.keepFresh(
      oneAtATime(() => this.#readLast()),
      ({ type, round }) =>
        type === "round_corrected" || (ROUND_ENDS.includes(type) && round === this.#lastBetIn),
    );
    link.on("view", () => this.changed());
  }

  /** Draws whenever the table or the player's part in it changes. */
  watch(draw) {
    this.#watchers.push(draw);
  }

  changed() {
    if (this.account) for (const draw of this.#watchers) draw(this.#link.view, this.account);
  }

  /** The bets to draw: those in play, or those just settled for as long as the result is shown. */
  get betsOnShow() {
    const { phase, round } = this.#link.view;
    if (phase === "result" && this.last?.round === round) return this.last.bets;
    return this.account.round === round ? this.account.bets : [];
  }

  /** A page of the player's finished rounds, newest first, each with the bets that stood. */
  async pastRounds(limit, before) {
    const player = this.#player;
    const page = await this.#api.get("/v1/rounds", { player, limit, before });
    const rounds = [];
    for (const round of page.rounds.filter(({ status }) => status !== "open")) {
      const { bets } = await this.#api.get(`/v1/rounds/${round.round}/bets`, { player });
      const stood = bets.filter(({ status }) => status !== "withdrawn");
      if (stood.length) rounds.push({ ...round, bets: stood });
    }
    return { rounds, next: page.next };
  }

  async #readLast() {
    this.last = (await this.pastRounds(2)).rounds[0] ?? this.last;
    this.changed();
  }
}

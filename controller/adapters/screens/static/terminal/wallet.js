// At a table that holds no balances, the balance is the operator's wallet's.
// It is read apart from the player's bets, so that a slow wallet holds up nothing else.

import { Trouble, oneAtATime } from "../core/api.js";
import { shareOf } from "./account.js";

const AGAIN_MS = 5000;
const SPREAD_MS = 2000;

export const playsFromWallet = ({ link }) => link.view.rules.wallet === "operator";

export class Wallet {
  /** The `balance` is undefined while it is being asked for, and null if the wallet gives none. */
  figures = { balance: undefined, pending: 0, wallet_problem: null };
  #session;
  #onChange;
  #answers = 0;
  #due = null; // the next read's `timer`, and its time, `at`

  /** The player can pay in or spend elsewhere, which makes no event at the table. So each round reads anew. */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
    session.link.on("event", (event) => {
      const paysOut = shareOf(event.payouts, session.me.name) || event.freed || event.reversed;
      if (event.type === "round_opened" || event.cost || paysOut) this.readSoon();
    });
    session.link.on("state", (state) => state === "live" && this.readSoon());
    this.#read();
  }

  /** Spread over a moment, since every terminal may be reading. */
  readSoon(afterMs = 0) {
    const wait = afterMs + Math.random() * SPREAD_MS;
    if (this.#due?.at <= performance.now() + wait) return;
    clearTimeout(this.#due?.timer);
    const timer = setTimeout(() => ((this.#due = null), this.#read()), wait);
    this.#due = { timer, at: performance.now() + wait };
  }

  /** The wallet has refused a stake, so the balance on show is not to be believed. */
  doubt() {
    this.figures = { ...this.figures, balance: undefined };
    this.#onChange();
    this.#read();
  }

  /** Takes the figures from a promised account. */
  async follow(promised) {
    const answersBefore = this.#answers;
    const { balance, pending, wallet_problem: problem } = await promised;
    // Of two answers that crossed, either may be the older. A wallet that is back may still owe a rollback.
    const unsure = this.#answers !== answersBefore || this.figures.wallet_problem;
    this.#answers += 1;
    if (problem?.error !== "bridge_busy") this.figures = { balance, pending, wallet_problem: problem };
    const { inside_min: inside, outside_min: outside } = this.#session.link.view.limits;
    if (unsure || problem || pending || balance < Math.max(inside, outside)) this.readSoon(AGAIN_MS);
    this.#onChange();
  }

  #read = oneAtATime(async () => {
    const { api, link, me } = this.#session;
    if (!link.live) return;
    try {
      await this.follow(api.get(`/v1/players/${encodeURIComponent(me.name)}`));
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.readSoon(AGAIN_MS);
    }
  });
}

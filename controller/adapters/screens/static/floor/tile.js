// One table's tile, and what that table needs.

import { button, facts, h, redraw, setText } from "../core/dom.js";
import { moneyFor } from "../core/money.js";
import { capital, gist, plain } from "../core/words.js";
import { alertFor } from "../parts/needs.js";
import { whyUnseen } from "./watch.js";

const STANDING_MS = 60_000; // of waiting for a round or a card, after which a supervisor should look
const RESULTS_SHOWN = 12;
const LONGEST_FIGURE = 11; // characters. A longer one is rounded, as in 12.5B IDR
const HELD = { message: "The hand is waiting for the croupier." };
const UNKNOWN = "–";
const SPARES = { ready: [true, "Spare"], behind: [false, "Spare behind"], none: [false, "No spare"] };

/** `draw()` updates the tile, and returns its alerts: `stopped`, `unseen`, `warning` and `passing`. */
export function tile(table, { games, clock, openPit }) {
  const name = h("bdi");
  const label = h("span", { class: "table-id" }, name);
  const body = h("div", { class: "body" });
  const heading = h("h2", {}, openPit ? button(label, () => openPit(table.address)) : label);
  const element = h("li", { class: "tile" }, heading, body);
  const standingStill = standstillWatch();
  // Writing even the same value would make the guard on taps measure every tile again.
  const setTone = (tone) => element.dataset.tone === tone || (element.dataset.tone = tone);

  function draw() {
    const { summary } = table;
    setText(name, table.name);
    if (!summary) {
      const why = whyUnseen(table, clock);
      redraw(body, why, () => status(why));
      setTone(table.state === "connecting" ? "calm" : "unseen");
      return { unseen: table.state !== "connecting" && why };
    }
    const { table: view, money, equipment } = summary;
    const game = games.get(view.game) ?? unknownGame(view.game);
    const [own, still] = [alertFor(view, game.pit), standingStill(view)];
    const stopped = (!own.quiet && own) || still;
    const alert = stopped || own;
    const warning = warningFor(view, equipment);
    const waiting = waitingFor(view);
    const said = alert || {
      line: plain(view.phase),
      detail: waiting ? gist(waiting.message) : warning?.line,
    };
    redraw(body, [said, view.croupier, view.recent, money, view.device, view.video, equipment], () => [
      h("p", { class: "who quiet" }, `${game.title} · `, h("bdi", {}, view.croupier ?? "no croupier")),
      status(said),
      results(view.recent, game),
      takings(money, view),
      health(view, equipment),
    ]);
    setTone(stopped ? "alarm" : warning || alert ? "check" : view.phase === "closed" ? "calm" : "go");
    return { stopped, warning, passing: !stopped && own };
  }
  return { element, draw };
}

/** A table of a later release may play one. */
const unknownGame = (name) => ({
  title: plain(name),
  resultBadge: () => null,
  pit: { situation: ({ disputed }) => disputed && { tone: "alarm", line: "Disputed" } },
});

const waitingFor = ({ phase, waiting_for: cause }) =>
  phase !== "closed" && cause?.code !== "ball_in_flight" && cause;

/** Gives a function of each view, which returns an alert once an open table has waited too long. */
function standstillWatch() {
  let since = null;
  return (view) => {
    const cause = view.hold ? HELD : view.phase !== "closed" && view.waiting_for;
    since = cause && cause.code !== "shuffle" ? (since ?? performance.now()) : null;
    const overdue = since !== null && performance.now() - since > STANDING_MS;
    return overdue && { line: "Standing still", detail: gist(cause.message) };
  };
}

function warningFor({ video, phase }, { wheel_alarm: wheelAlarm, advice }) {
  if (wheelAlarm) return { line: "The wheel's results look wrong" };
  if (video?.recording === false && phase !== "closed") return { line: "The camera is not being recorded" };
  return advice.length
    ? { line: `Call a technician for ${advice.map(({ part }) => part).join(", ")}` }
    : null;
}

const status = ({ line, detail }) => [h("p", { class: "phase" }, line), h("p", { class: "why" }, detail)];

const results = (recent, game) =>
  h(
    "ol",
    { class: "recent", "aria-label": "Recent results, newest first" },
    recent.slice(0, RESULTS_SHOWN).map((result) => h("li", {}, game.resultBadge(result))),
  );

function takings(figures, view) {
  const money = moneyFor(view);
  const rounded = (amount) => `${money.onChip(amount)} ${view.currency.replace("XXX", "")}`;
  const shown = (amount) => {
    if (amount == null) return UNKNOWN;
    return money.brief(amount).length > LONGEST_FIGURE ? rounded(amount) : money.brief(amount);
  };
  return facts([
    ["Players", figures?.players.toLocaleString("en") ?? UNKNOWN],
    ["Staked", shown(figures?.staked)],
    ["Day's hold", shown(figures?.hold)],
  ]);
}

function health({ device, video }, { advice, wheel_alarm: wheelAlarm, spare }) {
  const marks = [
    [device.connected && device.ready && !advice.length && !wheelAlarm, capital(device.name)],
    video?.recording != null && [video.recording, "Camera"],
    SPARES[spare],
  ];
  return h(
    "p",
    { class: "marks" },
    marks
      .filter(Boolean)
      .map(([good, part]) => h("span", { class: good ? "good" : "bad" }, good ? "✓ " : "✕ ", part)),
  );
}

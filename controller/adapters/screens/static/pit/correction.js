// Correcting a finished round. Nothing is sent before the supervisor has seen who gains and who loses.

import { Trouble } from "../core/api.js";
import { ask, reasonField } from "../core/dialog.js";
import { button, fill, h, table } from "../core/dom.js";
import { sum } from "../core/money.js";
import { attempt, notify } from "../core/notices.js";
import { count } from "../core/words.js";
import { pit, resultName } from "../game/game.js";

const MOST_ROWS = 200;

export function correct({ api, link, money }, round) {
  const path = `/v1/rounds/${round.round}/corrections`;
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const reason = reasonField(["Checked on video", "Sensor error", "Croupier's error"]);
  const moment = new AbortController();
  let proposal = null; // its `result`, and the preview that has been `shown` for it

  const overtaken = (by = "Someone") => moment.abort(`${by} has corrected round ${round.round} meanwhile.`);
  const stopListening = link.on(
    "event",
    (event) => event.type === "round_corrected" && event.round === round.round && overtaken(event.by),
  );

  /** `result` is null to void the round, and undefined while none is chosen. */
  async function propose(result) {
    const own = (proposal = { result, shown: null, id: api.newId() });
    const wait =
      result === undefined ? "Choose the right result to see who gains and who loses." : "Working it out…";
    fill(preview, h("p", { class: "quiet" }, wait));
    confirm.disabled = true;
    if (result === undefined) return;
    await attempt(
      async () => {
        const answer = await api.post(`${path}/preview`, { result });
        // The event that would have said so may have come while this screen had no connection.
        if (JSON.stringify(answer.previous) !== JSON.stringify(round.result)) return overtaken();
        if (proposal !== own) return;
        own.shown = answer;
        fill(preview, effects(answer, { link, money }));
        preview.scrollIntoView({ block: "nearest" }); // on a phone it lies below the picker
        confirm.disabled = false;
      },
      (message) => proposal === own && fill(preview, h("p", { class: "problem" }, message)),
    );
  }

  /** The controller makes exactly the correction that was shown, or none. */
  async function act() {
    const { id, result, shown } = proposal;
    try {
      const { changes } = await api.post(path, {
        id,
        result,
        reason: reason.value(),
        preview: shown.preview,
      });
      notify(`Round ${round.round} is corrected, for ${count(changes.length, "player")}.`);
    } catch (error) {
      if (error.code !== "stale_preview") throw error;
      if (!moment.signal.aborted) await propose(result);
      const why =
        moment.signal.reason ?? "The figures have changed. Check the new preview, then confirm again.";
      throw new Trouble(`${why} Nothing was recorded.`);
    }
  }

  const chooser = pit.resultPicker(round.rules[round.rules.game], propose);
  const voidIt = () => {
    chooser.clear();
    propose(null);
  };
  const dialog = ask({
    title: `Correct round ${round.round}`,
    content: [
      h(
        "div",
        { class: "standing" },
        h("p", {}, `It stands as ${round.result ? resultName(round.result) : "void"}.`),
        round.result && button("Void it instead", voidIt),
      ),
      chooser.element,
      preview,
      reason.element,
    ],
    confirm: "Correct the round",
    act,
    moment: moment.signal,
  });
  const confirm = dialog.querySelector("footer .primary");
  dialog.addEventListener("close", stopListening);
  propose(undefined);
}

function effects({ result, changes }, { link, money }) {
  const heading = h("h3", {}, result ? `If it is ${resultName(result)}` : "If it is void");
  if (!changes.length) return [heading, h("p", {}, "Nobody's money changes.")];
  const prison = changes.some((each) => each.prison_change);
  const balances = link.view.rules.wallet !== "operator";
  const debtors = changes.filter((each) => each.balance < 0).length;
  const largestFirst = changes.toSorted((one, other) => Math.abs(other.change) - Math.abs(one.change));
  const rows = largestFirst
    .slice(0, MOST_ROWS)
    .map((each) => [
      h("bdi", {}, each.player),
      ...(prison ? [money.signed(each.prison_change)] : []),
      h("span", { class: each.change < 0 ? "bad" : "good" }, money.signed(each.change)),
      ...(balances ? [money.exact(each.balance)] : []),
    ]);
  const columns = ["Player", prison && "In prison", "Gains or loses", balances && "Balance after"];
  return [
    heading,
    table(columns.filter(Boolean), rows, { class: "figures" }),
    changes.length > MOST_ROWS &&
      h("p", { class: "quiet" }, `The ${MOST_ROWS} largest of ${changes.length} changes.`),
    h("p", {}, `Players in all: ${money.signed(sum(changes.map((each) => each.change)))}`),
    debtors > 0 && h("p", { class: "warning" }, `This leaves ${count(debtors, "player")} in debt.`),
  ];
}

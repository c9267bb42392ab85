// Correcting a finished round. Nothing is sent before the supervisor has seen who gains and who loses.

import { Trouble } from "../core/api.js";
import { ask, reasonField } from "../core/dialog.js";
import { button, fill, h, table } from "../core/dom.js";
import { sum } from "../core/money.js";
import { attempt, notify } from "../core/notices.js";
import { count } from "../core/words.js";
import { pit, resultName } from "../game/game.js";

const MOST_ROWS = 200;

export function correct({ api, money }, round) {
  const path = `/v1/rounds/${round.round}/corrections`;
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const reason = reasonField(["Checked on video", "Sensor error", "Croupier's error"]);
  let proposal = null; // its `result`, and the `changes` that have been shown for it

  const workOut = async (result) => (await api.post(`${path}/preview`, { result })).changes;

  /** `result` is null to void the round, and undefined while none is chosen. */
  async function propose(result) {
    const own = (proposal = { result, changes: null });
    fill(
      preview,
      h(
        "p",
        { class: "quiet" },
        result === undefined ? "Choose the right result to see who gains and who loses." : "Working it out…",
      ),
    );
    if (result === undefined) return;
    await attempt(
      async () => {
        own.changes = await workOut(result);
        if (proposal === own) fill(preview, effects(own, money));
      },
      (message) => proposal === own && fill(preview, h("p", { class: "problem" }, message)),
    );
  }

  async function act() {
    const own = proposal;
    if (!own.changes) throw new Trouble("Choose a result, and check its preview first.");
    // Later rounds can decide a stake in prison while the preview is being read.
    const gains = (changes) =>
      JSON.stringify(changes.map((each) => [each.player, each.change, each.prison_change]));
    if (!own.id && gains(await workOut(own.result)) !== gains(own.changes)) {
      await propose(own.result);
      throw new Trouble("Play has changed the figures. Check the new preview, then confirm again.");
    }
    own.id ??= api.newId();
    const { changes } = await api.post(path, { id: own.id, result: own.result, reason: reason.value() });
    notify(`Round ${round.round} is corrected, for ${count(changes.length, "player")}.`);
  }

  const chooser = pit.resultPicker(round.rules[round.rules.game], propose);
  const voidIt = () => {
    chooser.clear();
    propose(null);
  };
  propose(undefined);
  ask({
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
  });
}

function effects({ result, changes }, money) {
  const heading = h("h3", {}, result ? `If it is ${resultName(result)}` : "If it is void");
  if (!changes.length) return [heading, h("p", {}, "Nobody's money changes.")];
  const prison = changes.some((each) => each.prison_change);
  const debtors = changes.filter((each) => each.balance < 0).length;
  const largestFirst = changes.toSorted((one, other) => Math.abs(other.change) - Math.abs(one.change));
  const rows = largestFirst
    .slice(0, MOST_ROWS)
    .map((each) => [
      h("bdi", {}, each.player),
      ...(prison ? [money.signed(each.prison_change)] : []),
      h("span", { class: each.change < 0 ? "bad" : "good" }, money.signed(each.change)),
      money.exact(each.balance),
    ]);
  return [
    heading,
    table(["Player", ...(prison ? ["In prison"] : []), "Gains or loses", "Balance after"], rows, {
      class: "figures",
    }),
    changes.length > MOST_ROWS &&
      h("p", { class: "quiet" }, `The ${MOST_ROWS} largest of ${changes.length} changes.`),
    h("p", {}, `Players in all: ${money.signed(sum(changes.map((each) => each.change)))}`),
    debtors > 0 && h("p", { class: "warning" }, `This leaves ${count(debtors, "player")} in debt.`),
  ];
}

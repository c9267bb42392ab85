// What a supervisor can do to the table. Each asks for a reason, which goes into the journal.

import { ask, reasonField } from "../core/dialog.js";
import { button, h, redraw } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { cardPicker, pocketPicker } from "../parts/pickers.js";

const BEFORE_A_RESULT = [
  "betting",
  "no_more_bets",
  "spinning",
  "confirming",
  "dealing",
  "deciding",
  "drawing",
];
const AWAITING_A_CARD = ["no_more_bets", "dealing", "drawing"];

const dealtSoFar = (view) => JSON.stringify([view.cards, view.burns_due]);

function actionsFor(view, api) {
  const { phase, round, closing, device } = view;
  const post = (route) => (reason) => api.post(`/v1/table/${route}`, { reason });
  const inRound = (route, body) => api.command(`/v1/table/${route}`, { round, ...body });
  const actions = [
    phase === "closed" && {
      label: "Open table",
      note: "The first round opens at once.",
      usual: ["Start of shift", "Checks complete"],
      send: post("open"),
      primary: true,
      disabled: !device.ready,
    },
    phase === "fault" && {
      label: "Resume",
      note: "Play starts again with a new round.",
      usual: ["Cause put right", "Cable reconnected"],
      send: post("resume"),
      primary: true,
      disabled: !device.ready,
    },
    view.disputed && {
      label: "Enter the number",
      note: "It becomes the result, and the round is paid.",
      usual: ["Seen in the pocket", "Checked on video"],
      picker: () => pocketPicker(view.rules.wheel),
      primary: true,
      send: (reason, pocket) => inRound("dolly", { reason, pocket }),
    },
    view.unread && {
      label: "No spin",
      note: "Only if the ball did not come to rest in a pocket. Bets stand, and it is spun again.",
      usual: ["Ball left the wheel", "Ball stayed on the rim"],
      send: (reason) => inRound("no-spin", { reason }),
    },
    view.game === "red_dog" &&
      AWAITING_A_CARD.includes(phase) &&
      view.hold !== "repeat_or_twin" && {
        label: "Enter a card",
        note: "It counts as the next card out of the shoe, and is marked as entered by hand.",
        usual: ["Card will not scan", "Damaged card"],
        picker: cardPicker,
        primary: view.hold === "misread",
        dealt: dealtSoFar(view),
        send: (reason, card) => inRound("card", { reason, card }),
      },
    BEFORE_A_RESULT.includes(phase) &&
      !view.result && {
        label: "Void round",
        note: `Every stake in round ${round} goes back.`,
        usual: ["Interference", "Croupier's error", "Equipment"],
        send: (reason) => inRound("void", { reason }),
      },
    closing &&
      phase !== "fault" && {
        label: "Keep open",
        note: "The table no longer closes after this round.",
        usual: ["Closed by mistake"],
        send: post("open"),
      },
    !closing &&
      phase !== "closed" && {
        label: "Close table",
        note: "A round in play is finished first. Half of each stake in prison goes back.",
        usual: ["End of shift", "Maintenance"],
        send: post("close"),
      },
  ];
  return actions.filter(Boolean);
}

export function controls({ api, link }) {
  const element = h("div", { class: "controls" });
  link.watch((view) => {
    const actions = actionsFor(view, api);
    redraw(element, [view.round, actions], () =>
      actions.map((action) =>
        button(action.label, () => confirm(action, link), {
          class: action.primary && "primary",
          disabled: action.disabled,
        }),
      ),
    );
  });
  return element;
}

function confirm({ label, note, usual, picker, dealt, send }, link) {
  const choice = picker?.();
  const reason = reasonField(usual);
  ask({
    title: label,
    content: [h("p", {}, note), choice?.element, reason.element],
    confirm: label,
    async act() {
      // If a rescan got there first, this entry would be dealt as the card after it.
      if (dealt && dealt !== dealtSoFar(link.view)) {
        return notify("A card was read meanwhile, so yours was not entered.", { sticky: true });
      }
      return send(reason.value(), choice?.value());
    },
  });
}

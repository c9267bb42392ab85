// What a supervisor can do to the table. Each asks for a reason, which goes into the journal.

import { ask, reasonField } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { inRound as isInRound, isShutOut } from "../core/words.js";
import { pit } from "../game/game.js";
import { offerRow } from "../parts/offers.js";

function actionsFor(view, api) {
  const { phase, round, closing, device } = view;
  const post = (route, about) => (reason) => api.command(`/v1/table/${route}`, { reason, ...about });
  const inRound = (route, body) => api.command(`/v1/table/${route}`, { round, ...body });
  if (view.fault?.code === "replica_away")
    return [
      {
        label: "Play on",
        about: view.fault.at,
        note: "Until the replica is back, a takeover loses all that is played. Be sure that nobody is taking over.",
        usual: ["The broker is being mended", "The network is down"],
        send: post("play-on"),
      },
    ];
  if (isShutOut(view)) return [];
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
      about: view.fault.at,
      note: "Play starts again with a new round.",
      usual: ["Cause put right", "Cable reconnected"],
      send: post("resume", { fault: view.fault.at }),
      primary: true,
      disabled: !device.ready,
    },
    ...pit.actions(view, inRound).map((own) => own && { ...own, about: [round, own.about] }),
    isInRound(view) &&
      !view.result && {
        label: "Void round",
        about: round,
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
  const offers = (view) =>
    actionsFor(view, api).map((action) => ({ ...action, act: (moment) => confirm(action, moment) }));
  return offerRow(link, { class: "controls" }, offers, pit.whatPassed);
}

function confirm({ label, title = label, note, usual, picker, send }, moment) {
  const choice = picker?.();
  const reason = reasonField(usual);
  ask({
    title,
    content: [h("p", {}, note), choice?.element, reason.element],
    confirm: label,
    act: async () => send(reason.value(), choice?.value()),
    moment,
  });
}

// A row of buttons for what staff can do now. Each belongs to a moment, and ends with it, dialog and all.

import { button, h, keepingFocus } from "../core/dom.js";
import { holdButton } from "../core/hold.js";
import { attempt } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { inRound } from "../core/words.js";

/**
 * `offersFor(view)` lists them. Each has a `label`, and an `act` that is given the offer's AbortSignal.
 * `about` is whatever it means beyond its label, such as the round and the card: if that changes, it is another offer.
 * It may also be `primary`, `disabled`, or need a `hold`.
 * `whatPassed(before, now)` may put a change of view into a sentence.
 */
export function offerRow(link, attributes, offersFor, whatPassed) {
  const element = h("div", attributes);
  let standing = new Map(); // by label and `about`
  let before = link.view;
  link.watch((view) => {
    const ended = standing;
    standing = new Map();
    for (const offer of offersFor(view)) {
      const key = JSON.stringify([offer.label, offer.about]);
      standing.set(key, ended.get(key) ?? begin(offer));
      ended.delete(key);
      standing.get(key).control.disabled = Boolean(offer.disabled);
      standing.get(key).control.classList.toggle("primary", Boolean(offer.primary));
    }
    // First, since a dialog that closes gives the focus back to its button.
    for (const { moment } of ended.values()) moment.abort(news(before, view, whatPassed));
    keepingFocus(element, () => {
      for (const { control } of ended.values()) control.remove();
      [...standing.values()].forEach(({ control }, index) => {
        if (element.children[index] !== control) element.insertBefore(control, element.children[index]);
      });
    });
    before = view;
  });
  return element;
}

function begin({ label, act, hold }) {
  const moment = new AbortController();
  const carryOut = () => whileBusy(control, () => attempt(() => act(moment.signal)));
  const control = (hold ? holdButton : button)(label, carryOut);
  return { control, moment };
}

function news(before, now, whatPassed) {
  if (now.fault && now.fault.at !== before.fault?.at) return "The table has a fault.";
  if (before.fault && !now.fault) return "The fault has been cleared.";
  if ((before.phase === "closed") !== (now.phase === "closed"))
    return now.phase === "closed" ? "The table has closed." : "The table has been opened.";
  if (now.round !== before.round) return `Round ${now.round} has opened.`;
  if (now.void_reason && inRound(before)) return `Round ${now.round} is void.`;
  if (now.result && !before.result) return `Round ${now.round} has its result.`;
  if (now.closing !== before.closing)
    return now.closing ? "The table now closes after this round." : "The table now stays open.";
  if (now.croupier !== before.croupier) return `${now.croupier ?? "Nobody"} is now on duty.`;
  return whatPassed(before, now) || "The table has moved on.";
}

// Short messages over the screen, and over any dialog.

import { Trouble } from "./api.js";
import { button, h } from "./dom.js";
import { t } from "./language.js";

const SHOWN_MS = 8000;
const MOST_SHOWN = 3;

const board = () => document.getElementById("notices");
const causes = new WeakMap(); // each notice's `lasts`
let stepOf = () => null;

/** Unless it is sticky or names its own cause, each of this screen's notices then ends when `step(view)` changes. */
export const endNoticesWith = (step) => (stepOf = step);

/**
 * A `sticky` notice stays until it is dismissed. Any other gives way to the next, or goes after a while.
 * Either kind ends with its cause: at the first later view for which `lasts(view)` is false.
 */
export function notify(text, { sticky = false, lasts = sticky ? () => true : whileSame(stepOf) } = {}) {
  const notice = h(
    "p",
    { class: sticky ? "notice sticky" : "notice" },
    h("span", {}, text),
    sticky && button(t("OK"), () => notice.remove()),
  );
  causes.set(notice, lasts);
  endPassingNotice();
  board().append(notice);
  if (board().children.length > MOST_SHOWN) board().firstChild.remove();
  if (!sticky) setTimeout(() => notice.remove(), SHOWN_MS);
  // Whatever was shown last lies on top.
  board().togglePopover(false);
  board().showPopover();
  return notice;
}

export const endPassingNotice = () => board().querySelector(".notice:not(.sticky)")?.remove();

export function endStaleNotices(view) {
  for (const notice of [...board().children]) if (!causes.get(notice)(view)) notice.remove();
}

/**
 * A `lasts` that holds while `facts(view)` stay as they are in the next view.
 * Not as they are now, because an event or a reply comes up to a second before the view that it leads to.
 */
export function whileSame(facts) {
  let first;
  return (view) => {
    const now = JSON.stringify([facts(view)]);
    return now === (first ??= now);
  };
}

/** Says why a tap did nothing, until another succeeds. */
export const refuse = (text, options) => notify(text, options).classList.add("refusal");

export const forgetRefusal = () => board().querySelector(".refusal:not(.sticky)")?.remove();

/** Does what a person asked for, and tells them if it could not be done. */
export async function attempt(action, tell = refuse) {
  forgetRefusal();
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    tell(error.message, { sticky: error.sticky, lasts: error.lasts });
  }
}

// Short messages over the screen, and over any dialog.

import { Trouble } from "./api.js";
import { button, h } from "./dom.js";

const SHOWN_MS = 8000;
const MOST_SHOWN = 3;

const board = () => document.getElementById("notices");

/** A `sticky` notice stays until it is dismissed. Any other gives way to the next. */
export function notify(text, { sticky = false } = {}) {
  const notice = h(
    "p",
    { class: sticky ? "notice sticky" : "notice" },
    h("span", {}, text),
    sticky && button("OK", () => notice.remove()),
  );
  board().querySelector(".notice:not(.sticky)")?.remove();
  board().append(notice);
  if (board().children.length > MOST_SHOWN) board().firstChild.remove();
  if (!sticky) setTimeout(() => notice.remove(), SHOWN_MS);
  // Whatever was shown last lies on top.
  board().togglePopover(false);
  board().showPopover();
  return notice;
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
    tell(error.message, { sticky: error.sticky });
  }
}

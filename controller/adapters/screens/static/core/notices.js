// Short messages over the screen.

import { Trouble } from "./api.js";
import { button, h } from "./dom.js";

const SHOWN_MS = 5000;
const MOST_SHOWN = 3;

/** A `sticky` notice stays until it is dismissed. Any other gives way to the next. */
export function notify(text, { sticky = false } = {}) {
  const board = document.getElementById("notices");
  const notice = h(
    "p",
    { class: sticky ? "notice sticky" : "notice" },
    h("span", {}, text),
    sticky && button("OK", () => notice.remove()),
  );
  board.querySelector(".notice:not(.sticky)")?.remove();
  board.append(notice);
  if (board.children.length > MOST_SHOWN) board.firstChild.remove();
  if (!sticky) setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Does what a person asked for, and tells them if it could not be done. */
export async function attempt(action, tell = notify) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    tell(error.message, { sticky: error.sticky });
  }
}

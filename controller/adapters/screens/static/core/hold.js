// A button that acts once it has been held down: one action, which a brush of the hand cannot make.

import { h } from "./dom.js";
import { t } from "./language.js";
import { refuse } from "./notices.js";
import { accepts } from "./taps.js";

const HOLD_MS = 600;
const KEYS = ["Enter", " "];

export function holdButton(label, act, attributes = {}) {
  let timer = null;
  function start() {
    if (timer !== null || !accepts(element)) return;
    element.dataset.held = "";
    timer = setTimeout(() => {
      stop();
      // The table may have moved on under the finger.
      if (element.isConnected && !element.closest("[inert]")) act();
    }, HOLD_MS);
  }
  function stop() {
    clearTimeout(timer);
    timer = null;
    delete element.dataset.held;
  }
  function letGo() {
    if (timer !== null) refuse(t("Hold “{button}” down until it fills.", { button: label }));
    stop();
  }
  const element = h(
    "button",
    {
      type: "button",
      "data-hold": true,
      "aria-description": t("Hold it down"),
      "--hold": `${HOLD_MS}ms`,
      onpointerdown: (event) => event.button === 0 && start(),
      onkeydown: (event) => KEYS.includes(event.key) && !event.repeat && start(),
      onpointerup: letGo,
      onkeyup: letGo,
      onpointerleave: stop,
      onpointercancel: stop,
      onblur: stop,
      oncontextmenu: (event) => event.preventDefault(), // a phone's answer to a long press
      ...attributes,
    },
    label,
  );
  return element;
}

// What needs a person, shown so that it cannot be missed: in a bar, in the tab's title, and with a siren.

import { button, h, redraw } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { SIREN, speaker } from "../core/sound.js";

const SIREN_AGAIN_MS = 10_000;

/**
 * Gives the bar's `element`, the sound's `toggle`, and `source()`, which returns a function `raise(alert)`.
 * A source has one alert at a time, and ends it by raising nothing. Earlier sources come first in the bar.
 *
 * An alert has a `line`, and may have a `detail` and a `show` that leads to its cause. It is new if its line or
 * its `about` changes. A new one sounds until the page is touched, unless it is `quiet`.
 */
export function alerts() {
  const element = h("div", { class: "alerts", role: "alert", "data-harmless": true });
  const { toggle, sound } = speaker();
  const title = document.title;
  const standing = []; // each source's alert, with its `key`, whether it is `heard`, and any `notice`

  function raise(place, alert) {
    const before = standing[place];
    const key = alert ? JSON.stringify([alert.line, alert.about]) : undefined;
    if (key === before?.key) standing[place] = before && { ...before, ...alert };
    else {
      before?.notice?.remove();
      standing[place] = alert ? { ...alert, key, heard: alert.quiet, notice: overDialog(alert) } : undefined;
      if (alert && !alert.quiet) sound(SIREN);
    }
    draw(standing.filter(Boolean));
  }
  function draw([first, ...others]) {
    redraw(element, [first?.line, first?.detail, others.map(({ line }) => line)], () => {
      const more = others.length ? ` and ${others.length} more` : "";
      document.title = first ? `⚠ ${first.line}${more} · ${title}` : title;
      return (
        first && [
          h("p", {}, h("strong", {}, first.line), " ", first.detail),
          others.length > 0 && h("span", {}, others.length > 1 ? more : `Also: ${others[0].line}`),
          first.show && button("Show", first.show),
        ]
      );
    });
  }
  const allHeard = () => standing.forEach((alert) => alert && (alert.heard = true));
  for (const touch of ["pointerdown", "keydown"]) addEventListener(touch, allHeard, { capture: true });
  setInterval(() => standing.some((alert) => alert && !alert.heard) && sound(SIREN), SIREN_AGAIN_MS);

  function source() {
    const place = standing.push(undefined) - 1;
    return (alert) => raise(place, alert);
  }
  return { element, toggle, source };
}

/** An open dialog covers the bar, so a notice stands in for the bar until the dialog closes. */
function overDialog({ line, detail = "" }) {
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) return null;
  const notice = notify(`${line}. ${detail}`, { sticky: true });
  dialog.addEventListener("close", () => notice.remove());
  return notice;
}

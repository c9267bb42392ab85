// The one large line, with the countdown beside it.

import { h, redraw, setText } from "../core/dom.js";
import { t } from "../core/language.js";

const TICK_MS = 200;
export const HURRY_SECONDS = 5;
const LONG_LINE = 18; // characters; such a line is set smaller
const LONG_DETAIL = 60; // a phone gives such a detail its whole width

/** `wording` turns the table's view into a line, a detail and a tone. */
export function headline(link, wording) {
  const line = h("h2", { class: "line" });
  const detail = h("p", { class: "detail" });
  const element = h(
    "div",
    { class: "headline" },
    h("div", { "aria-live": "polite" }, line, detail),
    countdown(link),
  );
  link.watch((view) => {
    const said = wording(view);
    element.dataset.tone = said.tone;
    element.classList.toggle("long", said.line.length >= LONG_LINE);
    element.classList.toggle("wordy", said.detail?.length >= LONG_DETAIL);
    element.style.setProperty("--letters", said.line.length);
    // A line that must wrap does so between its clauses.
    redraw(line, said.line, () =>
      said.line.split(/(?<=[:.]) /).map((clause, index) => [index > 0 && " ", h("span", {}, clause)]),
    );
    setText(detail, said.detail);
  });
  return element;
}

function countdown(link) {
  const element = h("div", { class: "countdown", role: "timer", "aria-label": t("Seconds left") });
  const tick = () => {
    const { phase, rules } = link.view;
    element.hidden = link.secondsLeft === null;
    const seconds = Math.ceil(link.secondsLeft ?? 0);
    const whole = phase === "betting" ? rules.betting_seconds : rules.decision_seconds;
    setText(element, String(seconds));
    element.style.setProperty("--left", Math.min(1, seconds / whole));
    element.style.setProperty("--digits", String(seconds).length);
    element.classList.toggle("hurry", seconds <= HURRY_SECONDS);
  };
  link.watch(tick);
  setInterval(tick, TICK_MS);
  return element;
}

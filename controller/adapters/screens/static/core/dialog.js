// Modal dialogs: one that shows something, and one that asks before acting.

import { button, h, setText } from "./dom.js";
import { t } from "./language.js";
import { attempt, notify, refuse } from "./notices.js";
import { whileBusy } from "./taps.js";

function open(title, content) {
  closeDialogs();
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function show(title, ...content) {
  const body = h("div", { class: "body", tabindex: 0 }, content);
  const dialog = open(title, [
    body,
    h(
      "footer",
      {},
      button(t("Close"), () => dialog.close()),
    ),
  ]);
  return dialog;
}

/**
 * Stays open, with what was typed, until `act` has succeeded or its moment has passed.
 * `moment` is an AbortSignal, whose reason is a sentence that says what has happened since.
 */
export function ask({ title, content, confirm, act, moment }) {
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "primary" }, confirm);
  let unanswered = false; // and so it may have been carried out
  const tell = (message, options) =>
    dialog.open ? setText(problem, message) : refuse(`${title}: ${message}`, options);
  async function send() {
    try {
      await act();
    } catch (error) {
      unanswered ||= error.inDoubt;
      throw error;
    }
    dialog.close();
  }
  const onsubmit = (event) => {
    event.preventDefault();
    setText(problem, "");
    whileBusy(submit, () => attempt(send, tell));
  };
  const dialog = open(
    title,
    h(
      "form",
      { onsubmit },
      h("div", { class: "body" }, content),
      problem,
      h(
        "footer",
        {},
        button(t("Cancel"), () => dialog.close()),
        submit,
      ),
    ),
  );
  moment?.addEventListener("abort", () => {
    if (!dialog.open) return;
    dialog.close();
    // While a request is out, the change may be its own doing, and its answer will tell.
    if (submit.ariaBusy) return;
    notify(`${moment.reason} “${title}” has closed${unanswered ? "" : ", and nothing was recorded"}.`);
  });
  return dialog;
}

/** A reason for the journal: typed, or one of the `usual` ones at a tap. */
export function reasonField(usual) {
  const input = h("input", { required: true, maxlength: 1000, pattern: ".*\\S.*", autocomplete: "off" });
  const shortcuts = usual.map((reason) => button(reason, () => (input.value = reason)));
  return {
    element: [h("label", {}, "Reason", input), h("div", { class: "shortcuts" }, shortcuts)],
    value: () => input.value.trim(),
  };
}

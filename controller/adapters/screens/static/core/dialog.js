// Modal dialogs: one that shows something, and one that asks before acting.

import { button, h, setText } from "./dom.js";
import { attempt } from "./notices.js";

function open(title, content) {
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
      button("Close", () => dialog.close()),
    ),
  ]);
  return dialog;
}

/** Stays open, with what was typed, until `act` has succeeded. */
export function ask({ title, content, confirm, act }) {
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "primary" }, confirm);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    setText(problem, "");
    await attempt(
      async () => {
        await act();
        dialog.close();
      },
      (message) => setText(problem, message),
    );
    submit.disabled = false;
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
        button("Cancel", () => dialog.close()),
        submit,
      ),
    ),
  );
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

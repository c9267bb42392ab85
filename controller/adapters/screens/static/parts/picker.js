// Choosing by touch. A picker has an `element`, and a `value()` that insists on a choice.

import { Trouble } from "../core/api.js";
import { button, h, press } from "../core/dom.js";

export function picker(noun, options, onPick) {
  let chosen = null;
  const buttons = options.map(({ value, face, ...attributes }) =>
    button(
      face,
      (event) => {
        chosen = value;
        press(buttons, event.currentTarget);
        onPick?.(value);
      },
      attributes,
    ),
  );
  return {
    element: h("div", { class: `picker ${noun}s`, role: "group", "aria-label": `Choose a ${noun}` }, buttons),
    clear() {
      chosen = null;
      press(buttons, null);
    },
    value() {
      if (chosen === null) throw new Trouble(`Choose a ${noun} first.`);
      return chosen;
    },
  };
}

// The croupier places the dolly: a tap on the number, and a second on a button that reads it back.

import { button, h, press, setText } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { whileBusy } from "../core/taps.js";
import { NUMBERS, colourOf, zerosOf } from "./pockets.js";
import { pocketName } from "./words.js";

/** The layout is up while the ball runs, so that the eye has found it by the time the ball rests. */
const showsLayout = (view) =>
  view.awaits_dolly || (view.rules.dolly === "croupier" && view.phase === "spinning" && !view.dolly_placed);

export function dollyLayout({ api, link, me }) {
  let ball = {}; // its round and spin, which the call names so that it cannot reach the next ball
  let chosen = null;
  const pockets = [...zerosOf(link.view.rules.wheel), ...NUMBERS];
  const cells = pockets.map((pocket) =>
    button(pocket, () => choose(pocket), {
      class: colourOf(pocket),
      "aria-label": pocketName(pocket),
      "--street": Math.ceil(pocket / 3) + 1,
      "--column": (pocket - 1) % 3,
    }),
  );
  const place = () => api.command("/v1/table/dolly", { ...ball, pocket: chosen, disputed: false });
  // Its words change with the number, so it ignores taps for a moment after each choice.
  const confirm = button("", () => whileBusy(confirm, () => attempt(place)), {
    class: "primary place-dolly",
  });
  const numbers = h(
    "div",
    { class: "numbers", role: "group", "aria-label": "Where is the ball?", "data-harmless": true },
    h("div", { class: "zeros" }, cells.slice(0, -NUMBERS.length)),
    cells.slice(-NUMBERS.length),
  );

  function choose(pocket) {
    if (confirm.ariaBusy && pocket) return;
    chosen = pocket;
    press(cells, cells[pockets.indexOf(pocket)]);
    setText(confirm, pocket ? `Dolly on ${pocketName(pocket)}` : "Tap the number");
    confirm.disabled = !pocket;
  }
  link.watch((view) => {
    const open = view.awaits_dolly && view.croupier === me.name;
    if (!open || view.round !== ball.round || view.spin !== ball.spin) choose(null);
    ball = { round: view.round, spin: view.spin };
    numbers.hidden = confirm.hidden = !showsLayout(view);
    for (const cell of cells) cell.disabled = !open;
  });
  return [numbers, confirm];
}

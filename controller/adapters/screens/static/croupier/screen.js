// The croupier's screen: one line that says what to do, and only the buttons that apply.

import { button, h, redraw } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { croupier } from "../game/game.js";
import { headline } from "../parts/headline.js";
import { recentResults } from "../parts/results.js";
import { callsFor } from "./calls.js";
import { instruction, warnings } from "./instruction.js";
import { sounds } from "./sound.js";

export function build({ api, link, me, justSignedIn, menu }) {
  const takeTheTable = () => attempt(() => api.command("/v1/table/sign-in"));
  // A reload is no change of croupier: someone else may have taken over since this tab signed in.
  if (justSignedIn && link.view.croupier !== me.name) takeTheTable();
  menu.prepend(sounds(link));

  const notes = h("div", { class: "warnings", role: "status" });
  const buttons = h("div", { class: "calls" });
  const duty = h("p", { class: "duty" });
  link.watch((view) => {
    redraw(notes, warnings(view), () => warnings(view).map((text) => h("p", { class: "warning" }, text)));
    const calls = callsFor(view, api);
    redraw(buttons, [view.round, calls], () => calls.map(callButton));
    redraw(duty, view.croupier, () =>
      view.croupier === me.name
        ? "You are on duty"
        : [
            view.croupier ? `${view.croupier} is on duty` : "Nobody is on duty",
            button("Take over", takeTheTable),
          ],
    );
  });
  return [
    h("div", { class: "felt stage" }, notes, headline(link, instruction), croupier.stage(link), buttons),
    h("footer", {}, recentResults(link), duty),
  ];
}

function callButton({ label, act, primary }) {
  const element = button(
    label,
    async () => {
      element.disabled = true;
      await attempt(act);
      element.disabled = false;
    },
    { class: primary && "primary" },
  );
  return element;
}

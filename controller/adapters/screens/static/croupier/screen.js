// The croupier's screen: one line that says what to do, and only the buttons that apply.

import { button, h, redraw } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { croupier } from "../game/game.js";
import { headline } from "../parts/headline.js";
import { offerRow } from "../parts/offers.js";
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
  const buttons = offerRow(link, { class: "calls" }, (view) => callsFor(view, api), croupier.whatPassed);
  const duty = h("p", { class: "duty" });
  link.watch((view) => {
    redraw(notes, warnings(view), () => warnings(view).map((text) => h("p", { class: "warning" }, text)));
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

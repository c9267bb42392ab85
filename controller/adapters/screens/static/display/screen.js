// The display: the table as everyone round it sees it. It shows no player's name.

import { facts, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { display } from "../game/game.js";
import { announcement } from "../parts/announcement.js";
import { headline } from "../parts/headline.js";
import { limitFacts } from "../parts/limits.js";
import { recentResults } from "../parts/results.js";
import { unseenVoid } from "../parts/unseen-void.js";

const plaque = (name, title, content) =>
  h("section", { class: `plaque ${name}` }, h("h3", {}, title), content);

export function build(session) {
  const { link, money } = session;
  const shared = [
    headline(link, announcement),
    unseenVoid(session),
    plaque("history", t("Recent results"), recentResults(link)),
    h("section", { class: "plaque limits", "aria-label": t("Limits") }, facts(limitFacts(link.view, money))),
  ];
  return display(session, shared, plaque);
}

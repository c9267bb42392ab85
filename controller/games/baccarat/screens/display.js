// Baccarat as the room sees it: both hands, the pay table and the roads.

import { facts, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { payTable } from "./bets.js";
import { hands } from "./hands.js";
import { roads } from "./roads.js";

export const display = (session, shared, plaque) =>
  h(
    "div",
    { class: "felt baccarat" },
    shared,
    hands(session.link),
    plaque("pays", t("Pay table"), facts(payTable(session.link.view.rules))),
    roads(session),
  );

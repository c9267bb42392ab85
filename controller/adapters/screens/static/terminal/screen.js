// The player's terminal.

import { show } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { chooseLanguage, language, languages, t } from "../core/language.js";
import { capital } from "../core/words.js";
import * as game from "../game/game.js";
import { announcement } from "../parts/announcement.js";
import { chipSet } from "../parts/chips.js";
import { headline } from "../parts/headline.js";
import { recentResults } from "../parts/results.js";
import { Betting } from "./betting.js";
import { showHistory } from "./history.js";
import { hostPage } from "./host-page.js";
import { askToLeave } from "./leave.js";
import { withPicture } from "./picture.js";
import { prompts } from "./prompts.js";
import { buyIn, purse, status } from "./purse.js";
import { refusalInWords } from "./refusals.js";
import { showRules } from "./rules.js";
import { Seat } from "./seat.js";
import { sounds } from "./sounds.js";
import { Tray, icon } from "./tray.js";

export function build(session) {
  const { link, money, wagers } = session;
  session.api.reword = (status, reply) => refusalInWords(session, status, reply);
  session.tellHostPage = hostPage(session);
  const seat = new Seat(session);
  const chips = chipSet(link.view, money, game.hasLayout);
  const betting = new Betting(session, seat);
  const tray = new Tray(session, seat, betting, chips);
  const board = game.board(session, { seat, betting, tray, wagers, chips });
  const cloth = h(
    "div",
    { class: "cloth" },
    h("div", { class: "play" }, board, prompts(session, seat)),
    tray.element,
  );
  seat.watch(() => cloth.classList.toggle("open", betting.open));
  return [
    h("div", { class: "top" }, headline(link, announcement), recentResults(link)),
    withPicture(session, cloth),
    h(
      "footer",
      {},
      h(
        "div",
        { class: "money" },
        purse(session, seat),
        buyIn(session, seat, betting, chips.least),
        menu(session, seat, sounds(session, seat, betting)),
      ),
      status(session, seat, tray, chips.least),
    ),
  ];
}

/** Each language has its own name for itself. */
function languageMenu(me) {
  const buttons = languages.map((tag) =>
    button(capital(new Intl.DisplayNames(tag, { type: "language" }).of(tag)), () => chooseLanguage(tag, me), {
      lang: tag,
      "aria-pressed": String(tag === language),
    }),
  );
  return h("nav", { class: "menu" }, buttons);
}

/** Fills the bar along the top. A phone has no room for that bar, and gets a button that opens the same. */
function menu(session, seat, muteButton) {
  const { link, me } = session;
  const items = () => [
    button(t("Rules"), () => showRules(session)),
    button(t("History"), () => showHistory(session, seat)),
    muteButton(),
    button(t("Language"), () => show(t("Language"), languageMenu(me))),
    button(t("Leave"), () => seat.account && askToLeave(session, seat)),
  ];
  const open = () =>
    show(
      game.title,
      h(
        "p",
        { class: "quiet" },
        h("bdi", {}, me.name),
        ` · ${link.view.id} · `,
        t("Round {round}", { round: link.view.round }),
      ),
      h("nav", { class: "menu" }, items()),
    );
  session.menu.append(...items());
  return button(icon("M4 6h16M4 12h16M4 18h16"), open, { class: "open-menu", "aria-label": t("Menu") });
}

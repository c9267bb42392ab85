// Signs in, connects, and hands over to the screen that the address names.

import { fill, h } from "./core/dom.js";
import { header } from "./core/header.js";
import { beganInWrongLanguage, t } from "./core/language.js";
import { Link } from "./core/link.js";
import { moneyFor } from "./core/money.js";
import { attempt, endPassingNotice, endStaleNotices } from "./core/notices.js";
import { signIn, signOut } from "./core/sign-in.js";
import { guardTaps } from "./core/taps.js";
import { title } from "./game/game.js";

const SCREENS = {
  // The croupier's and the pit's sounds matter even while the tab is hidden.
  croupier: { title: "Croupier", roles: ["croupier", "supervisor"], listensWhileHidden: true },
  display: { title: t("Display"), roles: ["viewer", "auditor", "platform", "croupier", "supervisor"] },
  terminal: { title: t("Terminal"), roles: ["player"] },
  pit: { title: "Pit", roles: ["supervisor"], listensWhileHidden: true },
};

const NO_CONNECTION = {
  line: t("No connection to the table"),
  detail: t("Nothing can be bet or changed here. This screen catches up by itself."),
};

const name = location.pathname.split("/").at(-1);
const screen = SCREENS[name];
const root = document.getElementById("screen");
document.documentElement.dataset.screen = name;
document.title = `${screen.title} · tableside`;
fill(root.querySelector(".door"), t("Connecting to the table"));
guardTaps();

// All of the screen's code is fetched first, so that losing the controller cannot leave it half loaded.
const { build, beforeSignOut, whenLost = NO_CONNECTION } = await import(`./${name}/screen.js`);
const { api, me, justSignedIn } = await signIn(root, screen);
if (beganInWrongLanguage(api.token, me)) await new Promise(() => location.reload());

const link = new Link(api, me.version, screen.listensWhileHidden);
const lost = fill(document.getElementById("lost"), h("strong", {}, whenLost.line), whenLost.detail);
link.on("state", (state) => {
  lost.togglePopover(state === "lost");
  if (state === "lost") endPassingNotice();
  for (const part of [root, ...document.querySelectorAll("dialog")]) part.inert = state !== "live";
});
link.on("view", endStaleNotices);
link.on("unauthorized", () => signOut(t("This token has ended. Sign in again to carry on.")));
// Layouts, chips and pay tables are drawn once, so other rules or another version start the page afresh.
link.on("reconfigured", () => location.reload());
await link.start();
const wagers = new Map((await api.getPatiently("/v1/wagers")).wagers.map((wager) => [wager.on, wager]));

const money = moneyFor(link.view);
async function leave() {
  await beforeSignOut?.(api);
  signOut();
}
const bar = header(link, me, title, () => attempt(leave));
document.title = `${screen.title} · ${link.view.id}`;
fill(
  root,
  bar.element,
  h("main", { class: name }, build({ api, me, link, money, wagers, justSignedIn, menu: bar.menu })),
);

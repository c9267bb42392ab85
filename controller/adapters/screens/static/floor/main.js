// The floor page: signs in once, then asks each listed table itself, and so outlives the one that served it.

import { Api, oneAtATime } from "../core/api.js";
import { button, fill, h, press } from "../core/dom.js";
import { pitOpener } from "../core/handover.js";
import { holdButton } from "../core/hold.js";
import { signIn, signOut } from "../core/sign-in.js";
import { guardTaps } from "../core/taps.js";
import { alerts } from "../parts/alerts.js";
import { clockFor } from "../pit/clock.js";
import { figures } from "./figures.js";
import { wall } from "./wall.js";
import { WatchedTable } from "./watch.js";

const SCREEN = { title: "Floor", roles: ["supervisor", "auditor"] };
const CHECK_SETUP_MS = 30_000;

const root = document.getElementById("screen");
document.documentElement.dataset.screen = "floor";
document.title = "Floor";
guardTaps();

// All that the page needs is fetched first, so that losing this table cannot leave it half loaded.
const setup = await (await fetch("floor.json")).json();
const styles = [...setup.games.map((game) => `../${game}/game.css`), "floor.css"].map(loadStyle);
const games = new Map(
  await Promise.all(setup.games.map(async (game) => [game, await import(`../${game}/game.js`)])),
);
await Promise.all(styles);
const { api: home, me } = await signIn(root, SCREEN);

function loadStyle(path) {
  const href = new URL(path, import.meta.url);
  return new Promise((onload) => document.head.append(h("link", { rel: "stylesheet", href, onload })));
}

/** Signs out once this table refuses the token, and starts afresh once it has another list or release. */
const checkHome = oneAtATime(async () => {
  try {
    await home.attempt("GET", "/v1/me");
    if (JSON.stringify(await home.attempt("GET", "/floor.json")) !== JSON.stringify(setup)) location.reload();
  } catch (error) {
    if (error.unknownToken) signOut("This token has ended. Sign in again to carry on.");
  }
});
setInterval(checkHome, CHECK_SETUP_MS);

const addresses = setup.tables.length ? setup.tables : [new URL(".", location.href).href.slice(0, -1)];
const tables = addresses.map((address) => new WatchedTable(new Api(home.token, address), checkHome));
const supervises = me.role === "supervisor";
const session = { tables, games, clock: clockFor(me.timezone), openPit: supervises && pitOpener(home.token) };

const bar = alerts();
const pages = [{ name: "Tables", ...wall(session, bar, () => turnTo(pages[0])) }];
if (supervises) pages.push({ name: "Day's figures", ...figures(session) });
const tabs = pages.map((page) => button(page.name, () => turnTo(page), { "data-harmless": true }));
function turnTo(chosen) {
  for (const page of pages) page.element.hidden = page !== chosen;
  press(tabs, tabs[pages.indexOf(chosen)]);
  chosen.onShow?.();
}
turnTo(pages[0]);

const calm = setup.tables.length
  ? "No table needs a supervisor."
  : "List your tables under [floor] in each one's configuration, and they all appear here.";
fill(
  root,
  h(
    "header",
    { class: "masthead" },
    h("img", { src: "static/icon.svg", alt: "" }),
    h("h1", {}, SCREEN.title),
    supervises && h("nav", {}, tabs),
    h("bdi", { class: "who" }, me.name),
    h("nav", {}, bar.toggle, holdButton("Sign out", signOut)),
  ),
  h(
    "main",
    { class: "floor" },
    h("div", { class: "news" }, bar.element, h("p", { class: "calm" }, calm)),
    pages.map(({ element }) => element),
  ),
);
for (const table of tables) table.start();

// A browser does not freeze a background tab that holds a lock. Over plain HTTP it offers none.
navigator.locks?.request("floor", { mode: "shared" }, () => new Promise(() => {}));

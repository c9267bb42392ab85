// Gets a token from the address, the tab's memory or a form. Each tab and screen keeps its own.

import { Api, Trouble } from "./api.js";
import { fill, h, setText } from "./dom.js";
import { openedFromFloor, tokenFromFloor } from "./handover.js";
import { locale, t } from "./language.js";
import { tabStorage } from "./storage.js";

const TOKEN = `token ${location.pathname}`;
const FAREWELL = `farewell ${location.pathname}`;

const tokenInAddress = () => location.hash.match(/^#token=(.+)$/)?.[1];

function takeTokenFromAddress() {
  const given = tokenInAddress();
  if (!given) return null;
  history.replaceState(history.state, "", location.pathname + location.search);
  // A plus sign is part of a token, not a space.
  return new URLSearchParams(`token=${given.replaceAll("+", "%2B")}`).get("token");
}

/** Resolves once a token with one of the screen's roles has been given. */
export async function signIn(root, screen) {
  addEventListener("hashchange", () => (tokenInAddress() || openedFromFloor()) && location.reload());
  let token = openedFromFloor() ? await tokenFromFloor() : takeTokenFromAddress();
  let justSignedIn = token !== null;
  let message = tabStorage.getItem(FAREWELL);
  token ??= tabStorage.getItem(TOKEN);
  if (!token && message && screen.roles.includes("player")) return seeOff(root, screen, message);
  tabStorage.removeItem(FAREWELL);
  for (;;) {
    if (!token) [token, justSignedIn] = [await askForToken(root, screen, message), true];
    try {
      const session = await identify(root, token, screen);
      tabStorage.setItem(TOKEN, token);
      return { ...session, justSignedIn };
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      tabStorage.removeItem(TOKEN);
      [token, message] = [null, error.message];
    }
  }
}

export function signOut(message = "") {
  tabStorage.removeItem(TOKEN);
  tabStorage.setItem(FAREWELL, message);
  location.reload();
}

/** A player has no token to type, so this never resolves: a new link from the casino reloads the page. */
function seeOff(root, screen, message) {
  const wayBack = t("To play again, open the table from your casino's page.");
  showDoor(root, screen, h("p", { role: "alert" }, message), h("p", {}, wayBack));
  return new Promise(() => {});
}

const showDoor = (root, screen, ...content) =>
  fill(
    root,
    h(
      "main",
      { class: "door felt" },
      h("img", { src: "static/icon.svg", alt: "" }),
      h("h1", {}, screen.title),
      content,
    ),
  );

async function identify(root, token, screen) {
  const unknown = new Trouble(t("This table does not know that token."));
  if (!/^[ -~]+$/.test(token)) throw unknown;
  const api = new Api(token);
  const progress = h("p", { role: "status" }, t("Signing in…"));
  showDoor(root, screen, progress);
  const saySo = () =>
    setText(progress, t("The table is not answering. You will be signed in as soon as it does."));
  const me = await api.getPatiently("/v1/me", saySo).catch((error) => {
    throw error.unknownToken ? unknown : error;
  });
  if (!screen.roles.includes(me.role)) {
    const [role, roles] = [me.role, new Intl.ListFormat(locale, { type: "disjunction" }).format(screen.roles)];
    throw new Trouble(t("That is a {role}'s token. This screen is for a {roles}.", { role, roles }));
  }
  api.idPrefix = me.id_prefix;
  return { api, me };
}

function askForToken(root, screen, message) {
  return new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim());
    };
    showDoor(
      root,
      screen,
      message ? h("p", { role: "alert" }, message) : null,
      h(
        "form",
        { onsubmit },
        h("label", {}, t("Token"), input),
        h("button", { class: "primary" }, t("Sign in")),
      ),
      h("a", { href: "./" }, t("Other screens")),
    );
    input.focus();
  });
}

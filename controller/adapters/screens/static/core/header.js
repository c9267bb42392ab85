// The bar along the top of every screen.

import { h, setText } from "./dom.js";
import { holdButton } from "./hold.js";
import { t } from "./language.js";

/** Screens add buttons of their own to `menu`. */
export function header(link, me, title, signOut) {
  const round = h("span", { class: "round" });
  const closing = h("span", { class: "tag" }, t("Last round"));
  const menu = h("nav", {}, me.role !== "player" && holdButton(t("Sign out"), signOut));
  link.watch((view) => {
    setText(round, view.round ? t("Round {round}", { round: view.round }) : "");
    closing.hidden = !view.closing;
  });
  const element = h(
    "header",
    { class: "masthead" },
    h("img", { src: "static/icon.svg", alt: "" }),
    h("h1", {}, title),
    h("span", { class: "table-id" }, link.view.id),
    round,
    link.view.currency === "XXX" && h("span", { class: "tag" }, t("Play money")),
    closing,
    h("bdi", { class: "who" }, me.name),
    menu,
  );
  return { element, menu };
}

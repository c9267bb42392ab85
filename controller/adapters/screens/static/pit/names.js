// Offers the names that were probably meant, when a search by name finds nothing.

import { button, h } from "../core/dom.js";

/** `among` is "players" or "log". `known` says that the name is right as it was typed. */
export async function lookUp(api, typed, among) {
  const { names } = await api.get("/v1/names", { like: typed, among });
  return { typed, known: names.includes(typed), others: names.filter((name) => name !== typed) };
}

/** `choose` is given the name that is pressed. */
export function unknownName({ typed, others }, choose) {
  const offers = others.map((name) => button(h("bdi", {}, name), () => choose(name)));
  return h(
    "div",
    { class: "names", "data-harmless": true },
    h("p", {}, "Nobody named “", h("bdi", {}, typed), "” was found.", offers.length > 0 && " Did you mean:"),
    offers,
  );
}

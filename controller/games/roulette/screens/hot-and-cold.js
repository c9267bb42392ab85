// The numbers that came most and least often of late.

import { oneAtATime } from "../core/api.js";
import { fill, h, setText } from "../core/dom.js";
import { pocketBadge } from "./badges.js";

const CHANGED_BY = ["round_settled", "round_void", "round_corrected"];

const entry = ({ pocket, hits }) => h("li", {}, pocketBadge(pocket), h("small", {}, `${hits}×`));

export function hotAndCold({ api, link }, plaque) {
  const [hot, cold] = ["Hot numbers", "Cold numbers"].map((name) =>
    h("ol", { class: "recent", "aria-label": name }),
  );
  const note = h("p", { class: "quiet" });
  const read = oneAtATime(async () => {
    const counted = await api.get("/v1/hot-and-cold");
    fill(hot, counted.hot.map(entry));
    fill(cold, counted.cold.map(entry));
    const spins = counted.spins === 1 ? "spin" : `${counted.spins} spins`;
    setText(note, counted.spins ? `In the last ${spins}. Past spins do not change the odds.` : "");
  });
  link.keepFresh(read, ({ type }) => CHANGED_BY.includes(type));
  return h("div", { class: "hot-and-cold" }, plaque("hot", "Hot", hot), plaque("cold", "Cold", cold), note);
}

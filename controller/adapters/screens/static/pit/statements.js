// In a dispute: what each source said, and when.

import { oneAtATime } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { pit } from "../game/game.js";

export function statements({ api, link, clock }) {
  const element = h("ol", { class: "statements", "aria-label": "What each source said" });
  const line = ({ at, by, said }) =>
    h("li", {}, h("time", {}, clock.time(at)), h("span", {}, h("bdi", { class: "quiet" }, `${by}: `), said));
  const read = oneAtATime(async () => {
    const { events } = await api.get(`/v1/rounds/${link.view.round}`);
    const told = link.view.disputed ? pit.statements(events) : [];
    fill(element, told.filter(({ said }) => said).map(line));
  });
  let disputed = false;
  const refresh = async () => (disputed ? read() : fill(element));
  link.keepFresh(refresh, () => disputed);
  link.watch((view) => {
    if (disputed === Boolean(view.disputed)) return;
    disputed = !disputed;
    refresh().catch(console.warn);
  });
  return element;
}

// Saves a round's dispute file.

import { button, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";

const KEPT_MS = 60_000; // for a browser that first asks where to save it

export function disputeButton({ api }, number) {
  const control = button("Dispute file", async () => {
    control.disabled = true;
    await attempt(async () => save(await api.getSlow(`/v1/rounds/${number}/dispute`)));
    control.disabled = false;
  });
  return control;
}

function save(file) {
  const name = `${file.table}-round-${file.round}.json`;
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  notify(`${name} holds every player's bets and the sensors' evidence. Keep it from players.`);
}

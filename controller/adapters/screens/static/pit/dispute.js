// Saves a round's dispute file, and with it the clip that the table has kept.

import { Trouble } from "../core/api.js";
import { button } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { download, fetchPart } from "./clip.js";

export function disputeButton({ api }, number) {
  const control = button("Dispute file", async () => {
    control.disabled = true;
    await attempt(() => save(api, number));
    control.disabled = false;
  });
  return control;
}

async function save(api, number) {
  const file = await api.getSlow(`/v1/rounds/${number}/dispute`);
  const name = `${file.table}-round-${number}.json`;
  download(name, new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
  notify(`${name} holds every player's bets and the sensors' evidence. Keep it from players.`);
  if (!file.clips.length) return;
  // Only the table's own copy has the hash that the file gives.
  const { keep_until: isKept } = await api.getSlow(`/v1/rounds/${number}/video/parts`);
  if (!isKept) throw new Trouble("The dispute file is saved, but its clip has expired or has been changed.");
  for (const [index, part] of file.clips.at(-1).parts.entries())
    download(part.file, await fetchPart(api, number, index + 1));
}

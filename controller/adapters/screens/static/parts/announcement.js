// What is happening, as players and onlookers are told it.

import { sentences, t } from "../core/language.js";
import { isShutOut, say, voidCause } from "../core/words.js";
import * as game from "../game/game.js";

const WAITING_FOR = { wheel: t("Waiting for the wheel."), shoe: t("Waiting for the shoe.") };
const BETS_STAND = t("Bets already placed stand.");

export function announcement(view) {
  const { phase } = view;
  if (phase === "closed") return say("calm", t("Table closed"));
  const paused = (detail) => say("alarm", t("Play is paused"), detail);
  if (view.fault?.code === "replica_away")
    return paused(sentences(t("The table is waiting for its replica."), BETS_STAND));
  if (isShutOut(view)) return paused(t("The table is moving to another machine."));
  if (phase === "fault") return paused(t("A fault has stopped the table. Stakes without a result go back."));
  const waiting = WAITING_FOR[view.device.name];
  if (view.bets_paused) return say("stop", t("Bets are paused"), sentences(waiting, BETS_STAND));
  const own = game.announcement(view);
  if (own) return own;
  if (phase === "betting")
    return say("go", t("Place your bets"), view.closing ? t("The table closes after this round.") : "");
  if (phase !== "waiting" && phase !== "result") return say("stop", t("No more bets"));
  const forDevice = view.waiting_for && view.waiting_for.code !== "not_recorded";
  if (!view.void_cause) return say("calm", t("The next round opens soon"), forDevice ? waiting : "");
  const cause = voidCause(view.void_cause, t("A fault stopped the table"));
  return say("alarm", t("Round void"), t("{cause}. Every stake has gone back.", { cause }));
}

// The picture of the table: its live video, or the game's drawing while there is none.

import { h, setText } from "../core/dom.js";
import { t } from "../core/language.js";
import * as game from "../game/game.js";
import { playLive } from "./whep.js";

/** Gives the `cloth` a picture, which lies behind it while bets are open and is large once they close. */
export function withPicture({ api, link }, cloth) {
  const drawing = game.drawing?.(link);
  const { signal, video } = "video" in document.documentElement.dataset ? liveVideo(api) : {};
  if (!video && !drawing) return h("div", { class: "felt scene" }, cloth);
  const standIn = h("div", { class: "felt stand-in" }, drawing ?? h("p", {}, t("Waiting for the picture")));
  const picture = h("div", { class: "picture" }, video, standIn);
  const scene = h("div", { class: "felt scene" }, signal, picture, cloth);
  link.watch(({ phase }) => scene.classList.toggle("watching", phase !== "betting"));
  return scene;
}

function liveVideo(api) {
  const video = h("video", { playsinline: true, disablepictureinpicture: true, "aria-hidden": "true" });
  video.muted = true;
  const signal = h("p", { class: "signal", role: "status" });
  function show(live) {
    signal.classList.toggle("live", live);
    setText(signal, live ? t("Live") : t("No live picture. Play goes on."));
  }
  show(false);
  playLive(video, api, show);
  return { signal, video };
}

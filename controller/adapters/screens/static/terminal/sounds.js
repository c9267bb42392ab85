// The player's sounds: a chip, the last seconds and a win. They are quiet, and this device remembers a mute.

import { button, setText } from "../core/dom.js";
import { t } from "../core/language.js";
import { play } from "../core/sound.js";
import { deviceStorage } from "../core/storage.js";
import { HURRY_SECONDS } from "../parts/headline.js";

const CHIP = { wave: "triangle", hertz: [2100, 1500], secondsEach: 0.03, loudness: 0.08 };
const TICK = { wave: "square", hertz: [880], secondsEach: 0.05, loudness: 0.03 };
const WIN = { wave: "sine", hertz: [523, 659, 784], secondsEach: 0.16, loudness: 0.1 };
const MUTED = "terminal muted";
const LOOK_MS = 100;

/** Returns a function that makes a button for the mute. */
export function sounds({ link }, seat, betting) {
  let muted = Boolean(deviceStorage.getItem(MUTED));
  let audio = null;
  // A browser keeps a page silent until someone has touched it.
  addEventListener("click", () => void (audio ??= new AudioContext()).resume(), { capture: true });
  const sound = (which) => audio && !muted && play(audio, which);

  betting.onChips = () => sound(CHIP);

  let ticked = null;
  setInterval(() => {
    const second = Math.ceil(link.secondsLeft ?? 0);
    const mayAct = betting.open || seat.account?.decisions.some(({ chosen }) => !chosen);
    // Each view sets the clock anew, which may put it back a little.
    if (second > HURRY_SECONDS || !mayAct) ticked = null;
    else if (second && second < (ticked ?? Infinity)) (ticked = second), sound(TICK);
  }, LOOK_MS);

  let won = null;
  seat.watch(({ round }) => {
    if (seat.lastWin?.round !== round || won === round) return;
    won = round;
    sound(WIN);
  });

  return function muteButton() {
    const element = button("", toggle, { class: "mute", "data-harmless": true });
    setText(element, label());
    return element;
  };

  function label() {
    return muted ? t("Sound is off") : t("Sound is on");
  }

  function toggle() {
    muted = !muted;
    deviceStorage.setItem(MUTED, muted ? "yes" : "");
    for (const each of document.querySelectorAll(".mute")) setText(each, label());
    sound(CHIP);
  }
}

// Two sounds that can be told apart without looking: a chime for no more bets, a buzz for no spin.

import { button, setText } from "../core/dom.js";

const SOUNDS = {
  bets_closed: { wave: "sine", hertz: [880, 660], secondsEach: 0.32 },
  no_spin: { wave: "square", hertz: [233, 233, 233], secondsEach: 0.22 },
};

/** Returns the button that turns sound on and off. */
export function sounds(link) {
  const audio = new AudioContext();
  let muted = false;
  const audible = () => !muted && audio.state === "running";
  const show = () => setText(toggle, audible() ? "Sound is on" : "Turn sound on");
  const toggle = button("", () => {
    muted = audible();
    audio.resume();
    show();
  });
  audio.addEventListener("statechange", show);
  // A browser keeps a page silent until someone has touched it.
  document.addEventListener("click", () => audio.resume());
  link.on("event", ({ type }) => type in SOUNDS && audible() && play(audio, SOUNDS[type]));
  show();
  return toggle;
}

function play(audio, { wave, hertz, secondsEach }) {
  hertz.forEach((frequency, index) => {
    const start = audio.currentTime + index * secondsEach;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.01, start + secondsEach);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + secondsEach);
  });
}

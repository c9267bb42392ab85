// Sounds that can be told apart without looking: a chime for no more bets, a buzz for "look", a siren for a fault.

import { button, setText } from "../core/dom.js";

const CHIME = { wave: "sine", hertz: [880, 660], secondsEach: 0.32 };
const BUZZ = { wave: "square", hertz: [233, 233, 233], secondsEach: 0.22 };
const SIREN = { wave: "sawtooth", hertz: [740, 494, 740, 494, 740, 494], secondsEach: 0.28 };
const BUZZED =
  "no_spin dolly_disputed pocket_unread misread twin_queried card_discarded hand_held round_void".split(" ");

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
  const sound = (which) => audible() && play(audio, which);
  link.on("event", ({ type }) =>
    type === "bets_closed" ? sound(CHIME) : BUZZED.includes(type) && sound(BUZZ),
  );
  // From the view, since a fault that came with a restart, or that the journal cannot take, sends no event here.
  let faulty = Boolean(link.view.fault);
  link.on("view", ({ fault }) => {
    if (fault && !faulty) sound(SIREN);
    faulty = Boolean(fault);
  });
  link.on("state", (state) => state === "lost" && sound(SIREN));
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

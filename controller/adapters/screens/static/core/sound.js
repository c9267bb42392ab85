// Sounds that can be told apart without looking, and the button that turns them on and off.

import { button, setText } from "./dom.js";

export const CHIME = { wave: "sine", hertz: [880, 660], secondsEach: 0.32 };
export const BUZZ = { wave: "square", hertz: [233, 233, 233], secondsEach: 0.22 };
export const SIREN = { wave: "sawtooth", hertz: [740, 494, 740, 494, 740, 494], secondsEach: 0.28 };

/** Gives the `toggle` for the top bar, and a function that plays a `sound`. */
export function speaker() {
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
  show();
  let playing;
  function sound(which) {
    if (!audible()) return;
    playing?.disconnect(); // or forty tables that are lost together would sound forty times as loud
    playing = play(audio, which);
  }
  return { toggle, sound };
}

export function play(audio, { wave, hertz, secondsEach, loudness = 0.3 }) {
  const output = new GainNode(audio);
  output.connect(audio.destination);
  hertz.forEach((frequency, index) => {
    const start = audio.currentTime + index * secondsEach;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(loudness, start);
    volume.gain.exponentialRampToValueAtTime(loudness / 30, start + secondsEach);
    tone.connect(volume).connect(output);
    tone.start(start);
    tone.stop(start + secondsEach);
  });
  return output;
}

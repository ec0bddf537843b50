// Plays a sequence of steps, with pause, speed and a timeline. The address keeps its step and its speed.

import { button, row, slider } from "./controls.js";
import { html } from "./dom.js";
import { counted, whole } from "./format.js";
import { warn } from "./notices.js";
import { clamp } from "./numbers.js";
import { choice, integer } from "./parameters.js";

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 250, 1000];
const LONGEST_FRAME_MS = 250; // a hidden tab gets no frames, and should not jump ahead when it is shown again

/** Makes a player. `show(position)` draws the state after that many steps, each of which is a `noun`. */
export function player(view, { noun, speed, show }) {
  const [state, keep] = view.kept({ step: integer(), speed: choice(SPEEDS, speed) });
  let length = 0;
  let frame = null;

  const toggle = button("Play", () => (frame === null ? play() : pause()), { class: "primary play" });
  const back = button("Back", () => stopAt(state.step - 1));
  const [forward, end] = [button("Step", () => stopAt(state.step + 1)), button("End", () => stopAt(length))];
  const describeStep = (position) => `${whole(position)} of ${counted(length, noun)}`;
  const timeline = slider("Timeline", { min: 0, max: length, value: 0 }, describeStep, stopAt);
  const speedSlider = slider(
    "Speed",
    { min: 0, max: SPEEDS.length - 1, value: SPEEDS.indexOf(state.speed) },
    (level) => `${counted(SPEEDS[level], noun)} a second`,
    (level) => keep({ speed: SPEEDS[level] }),
  );
  const element = html(
    "fieldset",
    { class: "stack" },
    row(toggle, back, forward, end),
    timeline.element,
    speedSlider.element,
  );

  function draw(position) {
    element.disabled = !length;
    timeline.element.control.max = length;
    timeline.show(position);
    back.disabled = position === 0;
    forward.disabled = end.disabled = position === length;
    show(position);
  }

  function seek(wanted) {
    keep({ step: clamp(wanted, 0, length) });
    draw(state.step);
  }

  function play() {
    if (state.step === length) seek(0);
    let [then, owed] = [performance.now(), 0];
    toggle.textContent = "Pause";
    frame = requestAnimationFrame(function advance(now) {
      owed += (clamp(now - then, 0, LONGEST_FRAME_MS) / 1000) * state.speed;
      if (owed >= 1) seek(state.step + Math.floor(owed));
      [then, owed] = [now, owed % 1];
      if (state.step === length) pause();
      else frame = requestAnimationFrame(advance);
    });
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = null;
    toggle.textContent = "Play";
  }

  function stopAt(wanted) {
    pause();
    seek(wanted);
  }

  /** Empties the player while a sequence is fetched. The address keeps its step. */
  function unload() {
    pause();
    length = 0;
    draw(0);
  }

  /** Takes a sequence of so many steps, and shows the step that the address has. */
  function load(steps) {
    length = steps;
    if (state.step > length) warn(`The link says step=${state.step}, but the last step is ${whole(length)}.`);
    seek(state.step);
  }

  /** Plays, unless the address has put the user somewhere, or they want no motion. */
  function playIfAtStart() {
    if (state.step) return;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) seek(length);
    else play();
  }

  view.signal.addEventListener("abort", pause);
  return { element, unload, load, playIfAtStart, rewind: () => keep({ step: 0 }) };
}

// A tap does only what was meant. This watches every button on the page, so no screen has to ask for it.
//
// A button that has just appeared, moved, changed its words or come back into use ignores taps for a moment,
// and so does the place where one has just been. Buttons inside `data-harmless` change nothing, and are let be.

const NUDGE_PX = 8; // a button that moves less than this is still under the same finger
const FINGER_PX = 24;
const LONGEST_TAP_MS = 2000;
// A drawing of many spots, such as the layout, comes and goes as one.
const GUARDED = ":is(button, svg:has(> [role=button])):not([data-harmless] *, [inert] *)";

let known = new Map(); // each button on show: its `meaning`, its `box`, and when it is `ready`
let vacated = []; // where buttons were: a `box`, and when it is `ready`
let press = { at: -Infinity }; // the latest, by pointer or key
let pressBefore = press;
let wake;

/** How long a moment is. The style sheet says, since it fades buttons in over the same time. */
const settleMs = () => parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--settle"));

/** Whether the tap being handled is the second half of a double tap: in the same place, or on the same thing. */
export const isSecondTap = () =>
  press.at - pressBefore.at < settleMs() &&
  (press.control === pressBefore.control ||
    Math.hypot(press.x - pressBefore.x, press.y - pressBefore.y) < FINGER_PX);

/** Whether the latest press may act on this control. It is judged as of when the finger came down. */
export function accepts(control) {
  if (control.closest("[data-harmless]")) return true;
  const under = ({ left, right, top, bottom }) =>
    press.x >= left && press.x <= right && press.y >= top && press.y <= bottom;
  return (
    control.ariaBusy !== "true" &&
    press.at >= (known.get(control.ownerSVGElement ?? control)?.ready ?? -Infinity) &&
    !vacated.some(({ box, ready }) => press.at < ready && under(box))
  );
}

/** Keeps a button, or several, from acting twice at once. Unlike `disabled`, this leaves them the keyboard's focus. */
export async function whileBusy(controls, work) {
  const mark = (busy) => [controls].flat().forEach((control) => (control.ariaBusy = busy));
  mark("true");
  try {
    return await work();
  } finally {
    mark(null);
  }
}

export function guardTaps() {
  const first = { capture: true };
  const controlOf = (event) => event.target.closest("button, [role=button]");
  const pressed = (event, x = NaN, y = NaN) =>
    ([pressBefore, press] = [press, { at: event.timeStamp, control: controlOf(event), x, y }]);
  addEventListener("pointerdown", (event) => pressed(event, event.clientX, event.clientY), first);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      if (!event.repeat) pressed(event);
      else if (event.key === "Enter") event.preventDefault(); // a key that is held down clicks once
    },
    first,
  );
  addEventListener(
    "click",
    (event) => {
      const control = controlOf(event);
      // A screen reader or a phone's Go key clicks with no press before it.
      if (!event.detail && !Number.isNaN(press.x)) pressed(event);
      if (control && !accepts(control)) {
        event.preventDefault();
        event.stopPropagation();
      }
      if (!event.detail) press = { at: -Infinity };
    },
    first,
  );
  addEventListener("scroll", () => survey({ scrolled: true }), first);
  addEventListener("resize", () => survey());
  // A style sheet may show or move a button by any attribute. This one is the survey's own.
  const isNews = (change) => change.attributeName !== "aria-disabled";
  new MutationObserver((changes) => changes.some(isNews) && survey()).observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
  });
}

function survey({ scrolled = false } = {}) {
  const now = performance.now();
  const ready = now + settleMs();
  const before = known;
  known = new Map();
  vacated = vacated.filter((place) => place.ready > now - LONGEST_TAP_MS);
  const reachable = document.querySelector("dialog[open]") ?? document;
  for (const control of reachable.querySelectorAll(GUARDED)) {
    const box = control.getBoundingClientRect();
    if (!box.width) continue;
    const meaning = JSON.stringify([
      control.ariaLabel ?? control.textContent,
      control.disabled,
      control.ariaBusy,
    ]);
    const was = before.get(control);
    const stayed = was && (scrolled || distance(was.box, box) < NUDGE_PX);
    if (stayed) before.delete(control);
    known.set(control, { meaning, box, ready: stayed && was.meaning === meaning ? was.ready : ready });
  }
  for (const [control, { box }] of before) {
    vacated.push({ box, ready });
    if (!known.has(control)) control.ariaDisabled = null;
  }
  showReadiness();
}

const distance = (one, other) =>
  Math.max(...["left", "right", "top", "bottom"].map((edge) => Math.abs(one[edge] - other[edge])));

/** Eyes and screen readers are told which buttons are not listening yet. */
function showReadiness() {
  const now = performance.now();
  let soonest = Infinity;
  for (const [control, { ready }] of known) {
    if (ready > now) soonest = Math.min(soonest, ready);
    control.ariaDisabled = ready > now || control.ariaBusy ? "true" : null;
  }
  clearTimeout(wake);
  if (soonest < Infinity) wake = setTimeout(showReadiness, soonest - now + 1);
}

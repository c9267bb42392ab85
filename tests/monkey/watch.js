// Runs in each screen before its own code, and shares none with it. It notes every tap, and what a thumb could reach.

const CONTROL = "button, [role=button]";
const wordsOf = (control) => control.ariaLabel ?? control.textContent;
const inFront = () => document.querySelector("dialog[open]") ?? document;
const onShow = (control) => control.checkVisibility() && !control.disabled && !control.closest("[inert]");

// Since when each control has been on show with its present words.
let shown = new Map();
const dialogOpenedAt = new WeakMap();
new MutationObserver(() => {
  const [before, front] = [shown, inFront()];
  shown = new Map();
  if (!dialogOpenedAt.has(front)) dialogOpenedAt.set(front, Date.now());
  for (const control of [...front.querySelectorAll(CONTROL)].filter(onShow)) {
    const [was, words] = [before.get(control), wordsOf(control)];
    shown.set(control, was?.words === words ? was : { words, since: performance.now() });
  }
}).observe(document, {
  subtree: true,
  childList: true,
  attributeFilter: ["disabled", "hidden", "inert", "open"],
});

window.taps = [];
let downAt;
function note(control) {
  const dialog = control.closest("dialog");
  const inHand = document.querySelector(":is(.rack, .tools) [aria-pressed=true]");
  taps.push({
    words: wordsOf(control),
    on: control.dataset.on ?? null,
    at: Date.now(),
    age: downAt - (shown.get(control)?.since ?? Infinity),
    dialog_opened_at: dialogOpenedAt.get(dialog) ?? null,
    picked: dialog?.querySelector(".picker [aria-pressed=true]")?.textContent ?? null,
    in_hand: inHand && wordsOf(inHand),
    betting_in: document.querySelector(".cloth.open") && document.querySelector(".round").textContent,
    held: 0,
  });
  return taps.at(-1);
}
let holding = null;
const listen = (type, hear) =>
  addEventListener(type, (event) => hear(event, event.target.closest(CONTROL)), true);
listen("pointerdown", (event, control) => {
  downAt = event.timeStamp;
  holding = control?.matches("[data-hold]") ? note(control) : null;
});
for (const type of ["pointerup", "pointercancel"])
  listen(type, () => holding && (holding.held = Date.now() - holding.at));
listen("click", (event, control) => control && !control.matches("[data-hold]") && note(control));

/** The controls that a thumb could reach, in groups. In a dialog, `next` marks those that lead to its end. */
window.reach = () => {
  const front = inFront();
  const lacksReason = front.querySelector("dialog input")?.value === "";
  const confirm = front.querySelector("dialog footer .primary");
  const lacksPick =
    front.querySelector(".picker") &&
    (confirm?.disabled || !front.querySelector(".picker [aria-pressed=true]"));
  const next = lacksReason
    ? ".shortcuts *"
    : lacksPick
      ? ".picker *, footer .primary"
      : "footer > :last-child";
  const groups = Map.groupBy(
    [...front.querySelectorAll(CONTROL)].filter(onShow),
    (control) => control.parentElement,
  );
  const described = (control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return {
      words: wordsOf(control),
      place: [x + width / 2, y + height / 2],
      hold: control.matches("[data-hold]"),
      next: front !== document && control.matches(next),
      acts: control.matches(":is(.calls, .spin, .controls, .tools, .prompts, .recall) *, [data-on]"),
      staked: Boolean(document.querySelector(`[data-chips="${control.dataset.on}"]`)),
    };
  };
  const inSight = ({ place: [x, y] }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight;
  return [...groups.values()]
    .map((group) => group.map(described).filter(inSight))
    .filter((group) => group.length);
};

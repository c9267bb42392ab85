// Builds elements. Strings only ever become text nodes and attribute values, never markup.

const SVG = "http://www.w3.org/2000/svg";

function assemble(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  assemble(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  assemble(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/** Replaces the children. Lists are flattened, and `false`, `null` and `undefined` are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const drawnFrom = new WeakMap();

/** Draws only when `facts` have changed, so that a button is not replaced under a finger. */
export function redraw(element, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  keepingFocus(element, () => fill(element, draw()));
}

/**
 * If `change` takes away the control that has the keyboard's focus, that goes to its like or to the main button.
 * Failing those it waits on `group`, so that Tab carries on from there.
 */
export function keepingFocus(group, change) {
  const held = document.activeElement;
  const within = group.contains(held);
  change();
  if (!within || (held !== group && held === document.activeElement)) return;
  const buttons = [...group.querySelectorAll("button:enabled")];
  const like = buttons.find((each) => held !== group && each.textContent === held.textContent);
  const heir = like ?? buttons.find((each) => each.matches(".primary")) ?? group;
  if (heir === group) group.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

export const setText = (element, text) => redraw(element, text ?? null, () => text);

/** Marks the one of a group of buttons that is chosen. */
export function press(buttons, chosen) {
  for (const each of buttons) each.setAttribute("aria-pressed", String(each === chosen));
}

const LONG_FIGURE = /\d[\d,.'’\u00a0\u202f]{8}/; // such as any limit in rupiah

/** A definition list from [term, value] pairs. Anything else in `pairs` is skipped. */
export function facts(pairs) {
  const list = h(
    "dl",
    { class: "facts" },
    pairs.filter(Array.isArray).map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))),
  );
  list.classList.toggle("long-figures", LONG_FIGURE.test(list.textContent));
  return list;
}

export const row = (cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );

export const table = (headings, rows, attributes = {}) =>
  h(
    "table",
    attributes,
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h("tbody", {}, rows.map(row)),
  );

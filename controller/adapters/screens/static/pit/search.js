// The form above a list that narrows it, and the buttons below it that page through it.

import { button, h } from "../core/dom.js";

export const field = (label, control) => h("label", {}, label, control);

export const nameField = (label, name, attributes = {}) =>
  field(
    label,
    h("input", { name, maxlength: 128, autocomplete: "off", autocapitalize: "none", ...attributes }),
  );

export const timeField = (label, name, clock) =>
  field(
    `${label} (${clock.zone})`,
    h("input", { name, type: "datetime-local", min: "1971-01-01T00:00", max: "9998-01-01T00:00" }),
  );

/** `onSearch` is given each field's value by its name, or null if it is empty. */
export function searchForm(fields, onSearch) {
  const valueOf = ({ value }) => value.trim() || null;
  function onsubmit(event) {
    event.preventDefault();
    onSearch(
      Object.fromEntries([...form.querySelectorAll("[name]")].map((each) => [each.name, valueOf(each)])),
    );
  }
  const showAll = () => (form.reset(), form.requestSubmit());
  const form = h(
    "form",
    { class: "search", "data-harmless": true, onsubmit },
    fields,
    h("div", {}, h("button", {}, "Find"), button("Show all", showAll)),
  );
  return form;
}

/** Searches with another value in one field. */
export function searchAgain(form, name, value) {
  form.elements[name].value = value;
  form.requestSubmit();
}

/** `shows` is told the `earlier` and `later` places, or null. `turnTo` is given one, or {} for the newest. */
export function pager(turnTo) {
  let places = {};
  const newest = button("Newest", () => turnTo({}));
  const later = button("Later", () => turnTo(places.later), { disabled: true });
  const earlier = button("Earlier", () => turnTo(places.earlier), { disabled: true });
  return {
    element: h("div", { class: "paging", "data-harmless": true }, newest, later, earlier),
    shows(beside) {
      places = beside;
      later.disabled = !places.later;
      earlier.disabled = !places.earlier;
    },
  };
}

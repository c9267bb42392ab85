// The browser's storage. A page inside another site's frame may be refused it, and then keeps its items in its
// entry of the tab's history, which outlasts a reload.

const inHistory = {
  getItem: (key) => history.state?.[key] ?? null,
  setItem: (key, value) => history.replaceState({ ...history.state, [key]: String(value) }, ""),
  removeItem: (key) => history.replaceState({ ...history.state, [key]: null }, ""),
};

function storage(name) {
  try {
    return window[name] ?? inHistory;
  } catch {
    return inHistory;
  }
}

export const tabStorage = storage("sessionStorage");
export const deviceStorage = storage("localStorage");

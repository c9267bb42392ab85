// Passes the floor page's token to a pit that it opens: in a message, since an address stays in the history.

const MARK = "#from-floor";
const ASKING = "token, please";
const WAIT_MS = 5000;

/** Gives a function that opens a table's pit. Only that tab, at that table's origin, is sent the token. */
export function pitOpener(token) {
  const origins = new WeakMap(); // of the tabs that have not asked yet
  addEventListener("message", ({ source, origin, data }) => {
    if (data !== ASKING || origins.get(source) !== origin) return;
    origins.delete(source);
    source.postMessage({ token }, origin);
  });
  return (address) => {
    const pit = new URL(`${address}/pit${MARK}`, location.href);
    const tab = open(pit, `pit ${address}`); // by its name, a second press finds the same tab
    if (!tab) return;
    origins.set(tab, pit.origin);
    tab.focus();
  };
}

export const openedFromFloor = () => location.hash === MARK;

/** Resolves to null if the floor page does not answer. */
export function tokenFromFloor() {
  history.replaceState(null, "", location.pathname);
  sessionStorage.clear(); // a new tab starts with a copy of its opener's, which would outlast signing out
  return new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => source === opener && resolve(data?.token ?? null));
    opener?.postMessage(ASKING, "*");
    setTimeout(resolve, opener ? WAIT_MS : 0, null);
  });
}

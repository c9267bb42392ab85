// Messages for the operator's page that embeds the terminal. The terminal takes none from that page.

export const isEmbedded = parent !== window;

/** Returns a function that tells of an event. The browser delivers it only if the page's origin is listed. */
export function hostPage({ api, link, me }) {
  const listed = isEmbedded ? api.getPatiently("/frame-ancestors.json").catch(() => []) : [];
  return async function tell(type) {
    const message = { source: "tableside", type, table: link.view.id, player: me.name };
    for (const origin of await listed) parent.postMessage(message, origin);
  };
}

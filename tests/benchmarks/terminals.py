"""What a terminal asks for when it loads. A test in a real browser holds these lists to the truth."""

import re
from urllib.parse import urljoin

import httpx

PAGE = "/terminal"
STREAM = "/v1/events?table=true"
ROUNDS_READ = 10

# What a page, a style sheet or a script loads by name.
_NAMED = re.compile(r'(?:href=|src=|@import |url\(|\bfrom )"([\w./-]+\.(?:js|css|svg))"')


def api_requests(player: str) -> list[str]:
    """In the order of sending."""
    last_rounds = f"/v1/rounds?player={player}&bets=true&limit={ROUNDS_READ}"
    return ["/v1/me", "/v1/table", STREAM, "/v1/wagers", f"/v1/players/{player}", last_rounds]


def files(http: httpx.Client) -> list[str]:
    """The scripts, style sheets and pictures, which a browser fetches only at its first visit."""
    found = [PAGE]
    for path in found:
        names = _NAMED.findall(http.get(path).raise_for_status().text)
        if path.endswith("/main.js"):
            names.append("terminal/screen.js")  # it works this name out
        found += [each for each in dict.fromkeys(urljoin(path, name) for name in names) if each not in found]
    return found[1:]

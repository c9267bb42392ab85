"""Serves the screens. They are public files: all that they show comes from the API, with a token."""

import base64
import gzip
import hashlib
import mimetypes
from functools import cache
from pathlib import Path
from urllib.parse import quote

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from controller.adapters.screens.languages import ScreensSection
from controller.adapters.screens.settings import FloorSection
from controller.core.game import Game
from controller.games import GAMES

SCREENS = ("croupier", "display", "terminal", "pit")

_FILES = Path(__file__).parent / "static"
_INLINE_SCRIPT = (_FILES / "screen.html").read_bytes().partition(b"<script>")[2].partition(b"</script>")[0]
_POLICY = (
    "default-src 'none'",
    f"script-src 'self' 'sha256-{base64.b64encode(hashlib.sha256(_INLINE_SCRIPT).digest()).decode()}'",
    "style-src 'self'",
    "img-src 'self'",
    "media-src blob:",  # the pit's clips
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # the browser itself then refuses to make markup of a string
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
}
_FOR_GOOD = "max-age=31536000, immutable"


def screen_routes(
    game: Game, table_id: str, floor: FloorSection, screens: ScreensSection, video: str | None = None
) -> list[web.RouteDef]:
    """The pages name their files under a digest of them all, so a browser fetches each once per release."""
    files = _read_files(game)
    catalogues = b"CATALOGUES = " + msgspec.json.encode(screens.catalogues())
    files["core/language.js"] = files["core/language.js"].replace(b"CATALOGUES = { en: {} }", catalogues)
    folder = f"static/{hashlib.sha256(msgspec.msgpack.encode(files)).hexdigest()[:12]}"
    files = {name: content.replace(b'"static/', f'"{folder}/'.encode()) for name, content in files.items()}
    pages = {"/": "index.html", **{f"/{screen}": "screen.html" for screen in SCREENS if screen != "terminal"}}
    routes = [web.get(path, _sender(name, files[name], "no-cache")) for path, name in pages.items()]
    for name, content in files.items():
        routes.append(web.get(f"/{folder}/{name}", _sender(name, content, _FOR_GOOD)))
        routes.append(web.get(f"/static/{name}", _sender(name, content, "no-cache")))
    page = files["screen.html"]
    return [*routes, _terminal_route(page, video), *_floor_routes(page, folder, table_id, floor)]


def _policy_reaching(*addresses: str) -> dict[str, str]:
    reach = " ".join(["connect-src", *addresses])
    return {"Content-Security-Policy": _HEADERS["Content-Security-Policy"].replace("connect-src", reach)}


def _terminal_route(page: bytes, video: str | None) -> web.RouteDef:
    """Only this page may reach the live `video`. It is told that there is some, which saves a request."""
    if video is None:
        return web.get("/terminal", _sender("terminal.html", page, "no-cache"))
    page = page.replace(b"<html", b"<html data-video", 1)
    policy = _policy_reaching(quote(video, safe=":/%"))
    return web.get("/terminal", _sender("terminal.html", page, "no-cache", policy))


def _floor_routes(page: bytes, folder: str, table_id: str, floor: FloorSection) -> list[web.RouteDef]:
    """Only this page may reach other tables, and then only the API of those that are listed."""
    policy = _policy_reaching(*(f"{address}/v1/" for address in floor.tables))
    page = page.replace(b"/main.js", b"/floor/main.js")
    games = [game.screens[0].parent.name for game in GAMES.values() if game.screens]
    setup = msgspec.json.encode({"id": table_id, "tables": floor.tables, "games": games, "files": folder})
    return [
        web.get("/floor", _sender("floor.html", page, "no-cache", policy)),
        web.get("/floor.json", _sender("floor.json", setup, "no-cache")),
    ]


def _read_files(game: Game) -> dict[str, bytes]:
    """The table's own game is `game`. Every game's folders also go by the name of their package."""
    packages = (folder for each in GAMES.values() for folder in each.screens)
    folders = {"": _FILES, **{f"{folder.parent.name}/": folder for folder in packages}}
    if game.screens:
        folders["game/"] = game.screens[0]
    return {
        f"{prefix}{file.relative_to(folder)}": file.read_bytes()
        for prefix, folder in folders.items()
        for file in sorted(folder.rglob("*.*"))
    }


def _sender(name: str, content: bytes, caching: str, own: dict[str, str] | None = None) -> Handler:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {**_HEADERS, "Content-Type": kind, "Cache-Control": caching, **(own or {})}
    gzipped = cache(lambda: gzip.compress(content))

    async def send(request: web.Request) -> web.Response:
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=gzipped(), headers={**headers, "Content-Encoding": "gzip"})
        return web.Response(body=content, headers=headers)

    return send

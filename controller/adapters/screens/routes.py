"""Serves the screens. They are public files: all that they show comes from the API, with a token."""

from pathlib import Path

from aiohttp import web

from controller.core.game import Game

SCREENS = ("croupier", "display", "terminal", "pit")

_FILES = Path(__file__).parent / "static"
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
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
    "Cache-Control": "no-cache",  # so that an upgrade never leaves a screen with a mix of old and new files
}


def screen_routes(game: Game) -> list[web.RouteDef]:
    """The game's own folder is /static/game, and one that it shares goes by the name of its package."""
    folders = {"/static": _FILES, **{f"/static/{folder.parent.name}": folder for folder in game.screens[1:]}}
    if game.screens:
        folders["/static/game"] = game.screens[0]
    files = {"/": _FILES / "index.html", **{f"/{name}": _FILES / "screen.html" for name in SCREENS}}
    for prefix, folder in folders.items():
        files |= {f"{prefix}/{file.relative_to(folder)}": file for file in folder.rglob("*.*")}

    async def send(request: web.Request) -> web.FileResponse:
        return web.FileResponse(files[request.path], headers=_HEADERS)

    return [web.get(path, send) for path in files]

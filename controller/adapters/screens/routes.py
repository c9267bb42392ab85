"""Serves the screens. They are public files: all that they show comes from the API, with a token."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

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


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


async def _chooser(request: Request) -> FileResponse:
    return FileResponse(_FILES / "index.html", headers=_HEADERS)


async def _screen(request: Request) -> FileResponse:
    return FileResponse(_FILES / "screen.html", headers=_HEADERS)


def screen_routes(game: Game) -> list[BaseRoute]:
    """The game's own folder is /static/game, and one that it shares goes by the name of its package."""
    own, shared = game.screens[:1], game.screens[1:]
    return [
        Route("/", _chooser),
        *(Route(f"/{name}", _screen) for name in SCREENS),
        *(Mount("/static/game", _Assets(directory=folder)) for folder in own),
        *(Mount(f"/static/{folder.parent.name}", _Assets(directory=folder)) for folder in shared),
        Mount("/static", _Assets(directory=_FILES)),
    ]

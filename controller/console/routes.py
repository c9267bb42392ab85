"""Serves the screens. They are public files: all that they show comes from the API, with a token."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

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


async def _chooser() -> FileResponse:
    return FileResponse(_FILES / "index.html", headers=_HEADERS)


async def _screen() -> FileResponse:
    return FileResponse(_FILES / "screen.html", headers=_HEADERS)


def add_screens(app: FastAPI) -> None:
    app.add_api_route("/", _chooser, include_in_schema=False)
    for name in SCREENS:
        app.add_api_route(f"/{name}", _screen, include_in_schema=False)
    app.mount("/static", _Assets(directory=_FILES))

"""Lets the listed origins embed the terminal, and no other screen. A bridge's list replaces its table's."""

import re
from collections.abc import Sequence

from aiohttp import web

_POLICY = "Content-Security-Policy"


def allow_embedding(app: web.Application, origins: Sequence[str]) -> None:
    async def open_policy(request: web.Request, response: web.StreamResponse) -> None:
        if request.path == "/terminal" and _POLICY in response.headers:
            directive = " ".join(["frame-ancestors", *origins])
            response.headers[_POLICY] = re.sub("frame-ancestors [^;]*", directive, response.headers[_POLICY])

    async def list_origins(request: web.Request) -> web.Response:
        """For the terminal, which cannot read its own policy, and sends messages only to these."""
        return web.json_response(origins, headers={"Cache-Control": "no-cache"})

    app.on_response_prepare.append(open_policy)
    app.router.add_get("/frame-ancestors.json", list_origins)

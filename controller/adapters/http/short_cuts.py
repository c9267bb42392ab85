"""Takes the routes that a crowd uses past the framework, whose own work is several times a bet's."""

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from controller.adapters.http import limits
from controller.adapters.http.api import Api
from controller.adapters.http.errors import as_refusal, refusal_reply
from controller.adapters.http.turns import Turnstile
from controller.core.actors import PLAYER


class ShortCuts:
    """The framework still describes these routes. One whose path ends in a slash takes all below it."""

    def __init__(self, app: ASGIApp, api: Api) -> None:
        self._app, self._api = app, api
        self._players = Turnstile(limits.PLAYERS_A_TURN)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method, path, routes = scope["method"], scope["path"], self._api.short_cuts
        route = routes.get((method, path)) or routes.get((method, path[: path.find("/", len("/v1/")) + 1]))
        if route is None:
            return await self._app(scope, receive, send)
        (roles, handle), request, by = route, Request(scope, receive), None
        try:
            try:
                by = self._api.admit(request, roles)
                if by.role == PLAYER:
                    await self._players.wait()
                response = await handle(request)
            except Exception as error:
                refusal = as_refusal(error)
                await refusal_reply(refusal)(scope, receive, send)
                if refusal is not error and refusal.status == 500:
                    raise
            else:
                await response(scope, receive, send)
        finally:
            if by:
                self._api.dismiss(by)

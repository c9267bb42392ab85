"""Checks the role, then the body's size and shape, before a route sees the request."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel

from controller.api import limits
from controller.api.access import Allow
from controller.api.backend import Json
from controller.api.body import parse_json, read_body
from controller.table.events import PLAYER


class Problem(BaseModel):
    error: str
    message: str


class _ParsedRequest(Request):
    """Hands FastAPI a body that has been read already, as JSON whatever type the client gave it."""

    def __init__(self, request: Request, raw: bytes) -> None:
        headers = [header for header in request.scope["headers"] if header[0] != b"content-type"]
        super().__init__({**request.scope, "headers": [*headers, (b"content-type", b"application/json")]})
        self._raw = raw
        self._parsed = parse_json(raw) if raw else None

    async def body(self) -> bytes:
        return self._raw

    async def json(self) -> Any:
        return self._parsed


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        # Unpacking fails at start-up for a route that names no roles.
        (allow,) = (each.call for each in self.dependant.dependencies if isinstance(each.call, Allow))
        self.openapi_extra = {"security": [{"token": []}], "x-roles": list(allow.roles)}

        async def guarded(request: Request) -> Response:
            role = allow.admit(request).role
            most = limits.MAX_PLAYER_BODY_BYTES if role == PLAYER else limits.MAX_BODY_BYTES
            raw = b"" if request.method == "GET" else await read_body(request, most)
            async with request.app.state.doorkeeper.turns[role]:
                return await handle(_ParsedRequest(request, raw) if request.method == "POST" else request)

        return guarded


def guarded_router(tag: str) -> APIRouter:
    problem = {"model": Problem, "description": "Refused, with nothing changed"}
    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=GuardedRoute,
        default_response_class=Json,
        responses={"4XX": problem, 503: {**problem, "description": "No answer: send the same request again"}},
    )

"""Checks the role, then the body's size and shape, before a route sees the request."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from controller.api.access import Allow
from controller.api.backend import Json
from controller.table.events import Refusal

MAX_BODY_BYTES = 2_000_000


class Problem(BaseModel):
    error: str
    message: str


class _ParsedRequest(Request):
    """Hands FastAPI a body that has been read already, as JSON whatever type the client gave it."""

    def __init__(self, request: Request, raw: bytes) -> None:
        headers = [header for header in request.scope["headers"] if header[0] != b"content-type"]
        super().__init__({**request.scope, "headers": [*headers, (b"content-type", b"application/json")]})
        self._raw = raw.removeprefix(b"\xef\xbb\xbf").strip()
        try:
            self._parsed = from_json(self._raw, allow_inf_nan=False) if self._raw else None
        except ValueError as error:
            raise Refusal("bad_json", f"The body is not JSON in UTF-8: {error}.", 422) from None

    async def body(self) -> bytes:
        return self._raw

    async def json(self) -> Any:
        return self._parsed


async def _read_body(request: Request) -> bytes:
    too_large = Refusal("too_large", f"A body may hold at most {MAX_BODY_BYTES:,} bytes.", 413)
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise too_large
    except ClientDisconnect:
        raise Refusal("bad_json", "The connection closed before the body ended.", 422) from None
    return bytes(body)


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        # Unpacking fails at start-up for a route that names no roles.
        (allow,) = (each.call for each in self.dependant.dependencies if isinstance(each.call, Allow))
        self.openapi_extra = {"security": [{"token": []}], "x-roles": list(allow.roles)}

        async def guarded(request: Request) -> Response:
            allow.admit(request)
            if request.method == "POST":
                request = _ParsedRequest(request, await _read_body(request))
            return await handle(request)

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

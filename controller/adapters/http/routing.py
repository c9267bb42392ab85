"""Declares routes, and makes an aiohttp application of them. The table's API and the bridge both use it."""

import inspect
import logging
import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from functools import partial
from http import HTTPStatus
from ipaddress import ip_address, ip_network
from typing import Any, NamedTuple, TypeVar, get_origin, get_type_hints

import aiohttp_cors
import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from controller.adapters.http.body import bad_request
from controller.adapters.http.embedding import allow_embedding
from controller.adapters.http.settings import ApiSection
from controller.core.actors import Actor
from controller.core.refusal import Refusal

log = logging.getLogger(__name__)

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])


class Caller(NamedTuple):
    actor: Actor
    token_digest: str
    request: web.Request


class Route(NamedTuple):
    method: str
    path: str  # as aiohttp spells it
    roles: Collection[str]
    handler: Callable[..., Any]
    parameters: type[msgspec.Struct]  # of the path and the query
    body: type[msgspec.Struct] | None
    reply: Any  # for the OpenAPI document only
    description: str | None
    is_async: bool

    @property
    def name(self) -> str:
        """Such as `GET /v1/bets/{id}`."""
        return f"{self.method} {re.sub(r':[^}]*', '', self.path)}"

    def read_parameters(self, request: web.Request) -> dict[str, Any]:
        if not self.parameters.__struct_fields__:
            return {}
        types, query = self.parameters.__annotations__, request.query
        given = {
            key: query.getall(key) if get_origin(types.get(key)) is tuple else query.getall(key)[-1]
            for key in query
        }
        try:
            parsed = msgspec.convert(given | request.match_info, self.parameters, strict=False)
        except msgspec.ValidationError as error:
            raise bad_request("url", error) from None
        return msgspec.structs.asdict(parsed)


class Routes(list[Route]):
    def add(
        self, method: str, path: str, roles: Collection[str], **overrides: Any
    ) -> Callable[[Endpoint], Endpoint]:
        """Declares a route under /v1, from its handler's signature and docstring.

        The handler takes the service and the `Caller`. Of its other parameters, `body` is the JSON body, and
        the rest come from the path or the query. It returns its reply, or JSON that is encoded already.
        """

        def declare(handler: Endpoint) -> Endpoint:
            hints = get_type_hints(handler, include_extras=True)
            fields: list[Any] = [
                (
                    each.name,
                    hints[each.name],
                    msgspec.NODEFAULT if each.default is each.empty else each.default,
                )
                for each in list(inspect.signature(handler).parameters.values())[2:]
                if each.name != "body"
            ]
            parameters = msgspec.defstruct("Parameters", fields)
            declared = (
                parameters,
                hints.get("body"),
                hints["return"],
                handler.__doc__,
                inspect.iscoroutinefunction(handler),
            )
            self.append(Route(method, f"/v1/{path}", roles, handler, *declared)._replace(**overrides))
            return handler

        return declare


def make_app(
    api: ApiSection,
    routes: Iterable[Route],
    handle: Callable[[Route, web.Request], Awaitable[web.StreamResponse]],
    pages: Iterable[web.RouteDef] = (),
) -> web.Application:
    """`handle` checks the caller and runs the route. `pages` need no token."""
    app = web.Application(middlewares=[_errors_as_json])
    for each in routes:
        app.router.add_route(each.method, each.path, partial(handle, each))
    if api.frame_ancestors:
        allow_embedding(app, api.frame_ancestors)
    app.add_routes(pages)
    if api.allowed_origins:
        allowed = ["Authorization", "Content-Type", "Last-Event-ID", "Cache-Control"]
        options = {"allow_headers": allowed, "expose_headers": ["Retry-After"], "max_age": 600}
        cors = aiohttp_cors.setup(app, defaults=dict.fromkeys(api.allowed_origins, options))
        for route in list(app.router.routes()):
            cors.add(route)
    return app


def json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> web.StreamResponse:
    if isinstance(content, web.StreamResponse):
        return content
    body = content if isinstance(content, bytes) else msgspec.json.encode(content)
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")


def client_address(request: web.Request, api: ApiSection) -> str:
    """The nearest address in `X-Forwarded-For` that is not a trusted proxy's. A client can forge the rest."""
    address = ip_address(request.remote or "0.0.0.0")
    for forwarded in reversed(",".join(request.headers.getall("X-Forwarded-For", ())).split(",")):
        if not any(address in ip_network(proxy) for proxy in api.trusted_proxies):
            break
        try:
            address = ip_address(forwarded.strip())
        except ValueError:
            break
    return str(address)


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        code, message, status, headers = refusal.code, refusal.message, refusal.status, refusal.headers
    except web.HTTPException as error:
        code, message = (
            HTTPStatus(error.status).name.lower(),
            f"{error.reason}: the routes are listed at /docs.",
        )
        status, headers = (
            error.status,
            {name: error.headers[name] for name in error.headers if name == "Allow"},
        )
    except Exception:
        log.exception("A request failed")
        code, message, status, headers = "internal_error", "An internal error, which is in the log.", 500, {}
    response = json_response({"error": code, "message": message}, status, headers)
    if headers.get("Connection") == "close":
        response.force_close()
    return response

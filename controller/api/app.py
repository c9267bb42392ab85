"""Puts the routes together, and gives every error the same shape."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from controller.api import money_routes, round_routes, table_routes, wheel_routes
from controller.api.access import Doorkeeper
from controller.api.backend import Backend, Json
from controller.api.openapi import describe
from controller.api.stopping import RefuseWhenCutShort
from controller.console.routes import add_screens
from controller.journal.records import JournalError
from controller.table.events import Refusal

_ROUTERS = (money_routes.router, table_routes.router, round_routes.router, wheel_routes.router)
_DESCRIPTION = (
    "Amounts are integers in the currency's smallest unit. A 2xx reply means that the record is on disk. "
    "Every `id` is the client's own: the same request again gets the same reply and changes nothing."
)


def make_app(backend: Backend, doorkeeper: Doorkeeper) -> FastAPI:
    app = FastAPIOffline(
        title="tableside", version=table_routes.VERSION, description=_DESCRIPTION, redoc_url=None
    )
    app.state.backend = backend
    app.state.doorkeeper = doorkeeper
    for router in _ROUTERS:
        app.include_router(router)
    add_screens(app)
    for kind in (Refusal, RequestValidationError, HTTPException, JournalError, Exception):
        app.add_exception_handler(kind, _error_reply)
    app.add_middleware(RefuseWhenCutShort)
    describe(app)
    return app


async def _error_reply(request: Request, error: Exception) -> Json:
    refusal = _as_refusal(request, error)
    headers = dict(getattr(error, "headers", None) or {})
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    if refusal.status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = ", ".join(_methods_of(request.scope["path"])) or "GET"
    return Json({"error": refusal.code, "message": refusal.message}, refusal.status, headers)


def _methods_of(path: str) -> list[str]:
    """The framework would name only those of the first route that matches."""
    routes = (route for router in _ROUTERS for route in router.routes if isinstance(route, APIRoute))
    return sorted(
        {method for route in routes if route.path_regex.match(path) for method in route.methods or ()}
    )


def _as_refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case RequestValidationError():
            problems = [
                f"{'.'.join(map(str, each['loc'])):.200}: {each['msg']}" for each in error.errors()[:5]
            ]
            return Refusal("bad_request", "; ".join(problems), 422)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return Refusal(code, f"{error.detail}: the routes are listed at /docs.", error.status_code)
        case JournalError():
            return Refusal("journal_failed", "The journal cannot be read now.", 503)
    return Refusal("internal_error", "The controller met an error of its own, which is in its log.", 500)

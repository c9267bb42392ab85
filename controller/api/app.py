"""Puts the routes together, and gives every error the same shape."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from controller.api import money_routes, round_routes, table_routes, wheel_routes
from controller.api.access import Doorkeeper
from controller.api.backend import Backend, Json
from controller.console.routes import add_screens
from controller.journal.records import JournalError
from controller.table.events import Refusal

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
    for routes in (money_routes, table_routes, round_routes, wheel_routes):
        app.include_router(routes.router)
    add_screens(app)
    for kind in (Refusal, RequestValidationError, HTTPException, JournalError, Exception):
        app.add_exception_handler(kind, _error_reply)
    _describe_tokens(app)
    return app


def _describe_tokens(app: FastAPI) -> None:
    generate = app.openapi

    def with_tokens() -> dict[str, Any]:
        schema = generate()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return schema

    app.openapi = with_tokens  # type: ignore[method-assign]  # FastAPI's documented way to extend it


async def _error_reply(request: Request, error: Exception) -> Json:
    refusal = _as_refusal(request, error)
    headers = dict(getattr(error, "headers", None) or {})
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return Json({"error": refusal.code, "message": refusal.message}, refusal.status, headers)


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

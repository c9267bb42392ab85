"""Gives every error the same shape, and sees that its sender gets to read it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from itertools import chain

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from controller.adapters.http import limits
from controller.adapters.http.access import unreadable_journal
from controller.adapters.http.api import Json, bad_request
from controller.core.refusal import Refusal
from controller.journal.records import JournalError

log = logging.getLogger(__name__)


def refusal_reply(refusal: Refusal) -> Json:
    # Its frames would keep the request alive, and with it the connection, until the next collection.
    refusal.__traceback__ = refusal.__context__ = None
    return Json({"error": refusal.code, "message": refusal.message}, refusal.status, refusal.headers)


def handle_errors(app: FastAPI, routes: Sequence[BaseRoute]) -> None:
    async def reply(request: Request, error: Exception) -> Json:
        refusal = as_refusal(error)
        if refusal.status == HTTPStatus.METHOD_NOT_ALLOWED:
            refusal.headers["Allow"] = ", ".join(_methods_of(routes, request.scope["path"])) or "GET"
        return refusal_reply(refusal)

    for kind in (Refusal, RequestValidationError, HTTPException, JournalError, Exception):
        app.add_exception_handler(kind, reply)


def _methods_of(routes: Sequence[BaseRoute], path: str) -> list[str]:
    """The framework would name only those of the first route that matches."""
    matching = (route for route in routes if isinstance(route, APIRoute) and route.path_regex.match(path))
    return sorted({method for route in matching for method in route.methods or ()})


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case RequestValidationError():
            return bad_request(error.errors()[:5])
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return Refusal(code, f"{error.detail}: the routes are listed at /docs.", error.status_code)
        case JournalError():
            return unreadable_journal()
    return Refusal("internal_error", "The controller met an error of its own, which is in its log.", 500)


class BoundedRequests:
    """Refuses a head that is too long, and hears out a body that no route has read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = scope["method"] == "POST"

        async def receive_and_note() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        refusal = _check_head(scope)
        try:
            await (refusal_reply(refusal) if refusal else self._app)(scope, receive_and_note, send)
        except Exception:  # its sender has had a 500 by now
            log.exception("A request failed")
        # Closing on unread input would reset the connection, and the reply would be lost.
        discarded = 0
        if unread:
            with suppress(TimeoutError):
                async with asyncio.timeout(limits.BODY_SECONDS):
                    while unread and discarded < limits.MAX_DISCARDED_BYTES:
                        discarded += len((await receive_and_note()).get("body", b""))


def _check_head(scope: Scope) -> Refusal | None:
    url_bytes = len(scope["raw_path"]) + len(scope["query_string"])
    if url_bytes > limits.MAX_URL_BYTES:
        return Refusal("url_too_long", f"A URL may hold at most {limits.MAX_URL_BYTES:,} bytes.", 414)
    if url_bytes + sum(map(len, chain.from_iterable(scope["headers"]))) > limits.MAX_HEAD_BYTES:
        message = f"A request's URL and headers may hold {limits.MAX_HEAD_BYTES:,} bytes in all."
        return Refusal("headers_too_large", message, 431)
    return None

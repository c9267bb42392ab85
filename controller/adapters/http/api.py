"""What every route is built on: it checks who asks, reads the body within its limits, and asks the table."""

import asyncio
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from controller.adapters.http import limits
from controller.adapters.http.access import Tokens
from controller.adapters.http.body import parse_json
from controller.adapters.http.rates import Rates, unauthorized
from controller.adapters.http.shares import Shares
from controller.core.actors import PLAYER, STAFF, WITNESS, Actor
from controller.core.commands import Command, Once, Reply
from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader, reading
from controller.runtime.inbox import stopping
from controller.runtime.remote import RemoteTable

ANYONE = (*STAFF, PLAYER)
ONLOOKERS = (*ANYONE, WITNESS)
STREAM = "/v1/events"

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
Body = TypeVar("Body", bound=BaseModel)


class Json(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return msgspec.json.encode(content)


class Shapes(NamedTuple):
    """For the OpenAPI document only. No reply is checked against its shape in service."""

    reply: Any
    body: type[BaseModel] | None


def sender(request: Request) -> Actor:
    by: Actor = request.scope["actor"]
    return by


def reply_of(kind: type[Command]) -> Any:
    return get_type_hints(kind.perform if issubclass(kind, Once) and kind.run is Once.run else kind.run)[
        "return"
    ]


class Api:
    def __init__(self, table: RemoteTable, tokens: Tokens, connections: int) -> None:
        self.table, self.tokens = table, tokens
        self.shapes: dict[str, Shapes] = {}  # by method and path
        self._shares = Shares(connections)
        self._rates = Rates()
        self._arriving: set[asyncio.Timeout] = set()  # the deadline of each body that is being read
        self._turns = {role: asyncio.Semaphore(count) for role, count in limits.AT_ONCE.items()}
        api = self

        class GuardedRoute(APIRoute):
            async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
                if scope["method"] not in (self.methods or ()):
                    return await super().handle(scope, receive, send)
                by = api._admit(Request(scope), (self.openapi_extra or {})["x-roles"])
                with api._shares.open_request(by):
                    return await super().handle(scope, receive, send)

        self.router = APIRouter(prefix="/v1", route_class=GuardedRoute, default_response_class=Json)

    def route(
        self,
        method: str,
        path: str,
        roles: Collection[str],
        reply: Any,
        body: type[BaseModel] | None = None,
        **options: Any,
    ) -> Callable[[Endpoint], Endpoint]:
        self.shapes[f"{method} /v1/{path.replace(':path', '')}"] = Shapes(reply, body)
        extra = {"security": [{"token": []}], "x-roles": list(roles)}
        return self.router.api_route(
            f"/{path}", methods=[method], tags=[path.partition("/")[0]], openapi_extra=extra, **options
        )

    def add_command(self, kind: type[Command]) -> None:
        """The route of a command that is its own body."""

        async def post(request: Request) -> Json:
            return Json(await self.submit(request, await self.body(request, kind)))

        name = kind.path.rpartition("/")[2].replace("-", "_")
        self.route("POST", kind.path, kind.roles, reply_of(kind), kind, name=name, description=kind.__doc__)(
            post
        )

    def _admit(self, request: Request, roles: Collection[str]) -> Actor:
        """It comes before the body is read."""
        now, authorization = time.monotonic(), request.headers.get("authorization")
        if authorization is not None:
            digest = self.tokens.digest_in(authorization)
        elif request.scope["path"] == STREAM and "ticket" in request.query_params:
            digest = self.tokens.digest_behind(request.query_params["ticket"], now)
        else:
            raise unauthorized()
        by = self.tokens.holder(digest)
        if by is None:
            raise self._rates.failed_sign_in(request.client.host if request.client else "", now)
        if by.role not in roles:
            raise Refusal("forbidden", f"That is for {' or '.join(roles)}, and you are {by.role}.", 403)
        if by.role == PLAYER and request.method != "GET":
            self._rates.admit_write(by.name, now)
        request.scope.update(actor=by, token_digest=digest)
        return by

    async def body(self, request: Request, kind: type[Body]) -> Body:
        """It is read as JSON, whatever type the client gives it."""
        raw = (await self._read(request)).removeprefix(b"\xef\xbb\xbf").strip()
        try:
            parsed = parse_json(raw) if raw else None
            return kind.model_validate({} if parsed is None else parsed)
        except ValidationError as error:
            raise bad_request(
                [{**each, "loc": ("body", *each["loc"])} for each in error.errors()[:5]]
            ) from None

    async def _read(self, request: Request) -> bytes:
        role = sender(request).role
        most = limits.MAX_PLAYER_BODY_BYTES if role == PLAYER else limits.MAX_BODY_BYTES
        too_large = Refusal("too_large", f"A body may hold at most {most:,} bytes.", 413)
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        chunks, size = [], 0
        try:
            async with (deadline := asyncio.timeout(limits.BODY_SECONDS)):
                self._arriving.add(deadline)
                async for chunk in request.stream():
                    if size + len(chunk) > most:
                        raise too_large
                    self._shares.take_memory(role, len(chunk), size)
                    chunks.append(chunk)
                    size += len(chunk)
        except ClientDisconnect:
            raise Refusal("bad_json", "The connection closed before the body ended.", 422) from None
        except TimeoutError:
            if self.table.stopped.is_set():
                raise stopping() from None
            message = f"A body must arrive whole within {limits.BODY_SECONDS:g} seconds."
            raise Refusal("too_slow", message, 408, {"Connection": "close"}) from None
        finally:
            self._arriving.discard(deadline)
            self._shares.give_back_memory(role, size)
        return b"".join(chunks)

    def refuse_arriving_bodies(self) -> None:
        """Once the table has stopped."""
        for deadline in self._arriving:
            if not deadline.expired():
                deadline.reschedule(0)

    async def submit(self, request: Request, command: Command) -> Reply:
        """Returns once what it changed is on disk."""
        by = sender(request)
        command.check_sender(by)
        try:
            async with asyncio.timeout(limits.ANSWER_SECONDS), self._turns[by.role]:
                return await self.table.submit(command, by)
        except TimeoutError:
            message = "The table did not answer in time. Send the same request again to learn its fate."
            raise Refusal("no_answer", message, 503) from None

    def journal(self) -> AbstractContextManager[JournalReader]:
        """For routes that run on a worker thread, where a long read delays nobody."""
        return reading(self.table.feed.path)


def bad_request(problems: Collection[Any]) -> Refusal:
    said = (f"{'.'.join(map(str, each['loc'])):.200}: {each['msg']}" for each in problems)
    return Refusal("bad_request", "; ".join(said), 422)

"""What every route is built on: it checks who asks, reads the body within its limits, and asks the table."""

import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.types import Receive, Scope, Send

from controller.adapters.http import limits
from controller.adapters.http.access import Tokens
from controller.adapters.http.body import parse_json
from controller.adapters.http.deadlines import Deadlines
from controller.adapters.http.rates import Rates, unauthorized
from controller.adapters.http.shares import Shares
from controller.adapters.http.turns import Turns
from controller.core.actors import PLAYER, STAFF, Actor
from controller.core.commands.base import Command, IdempotentCommand, Reply
from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader
from controller.runtime.channel import RemoteTable
from controller.runtime.inbox import stopping
from controller.runtime.outbox import blocking_fault, refusal_for

STAFF_AND_PLAYERS = (*STAFF, PLAYER)
STREAM = "/v1/events"
BARRIER_POLL_SECONDS = 0.002

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
Handler = Callable[[Request], Awaitable[Response]]
Body = TypeVar("Body", bound=BaseModel)


class Json(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return content if isinstance(content, bytes) else msgspec.json.encode(content)


class Shapes(NamedTuple):
    """For the OpenAPI document only. No reply is checked against its shape in service."""

    reply: Any
    body: type[BaseModel] | None


def sender(request: Request) -> Actor:
    by: Actor = request.scope["actor"]
    return by


def header(request: Request, name: bytes) -> str | None:
    """Quicker than the framework's, which copies them all first."""
    for key, value in request.scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return None


def reply_of(kind: type[Command]) -> Any:
    return get_type_hints(
        kind.perform
        if issubclass(kind, IdempotentCommand) and kind.run is IdempotentCommand.run
        else kind.run
    )["return"]


class Api:
    def __init__(
        self, table: RemoteTable, tokens: Tokens, connections: int, is_synchronous: bool = False
    ) -> None:
        self.table, self.tokens, self._is_synchronous = table, tokens, is_synchronous
        self.shapes: dict[str, Shapes] = {}  # by method and path
        self.short_cuts: dict[tuple[str, str], tuple[Collection[str], Handler]] = {}  # see `ShortCuts`
        self._shares = Shares(connections)
        self._rates = Rates()
        self._arriving, self._answering = Deadlines(limits.BODY_SECONDS), Deadlines(limits.ANSWER_SECONDS)
        self._turns = {
            role: Turns(count, limits.PLAYERS_QUEUE_SECONDS if role == PLAYER else None)
            for role, count in limits.AT_ONCE.items()
        }
        players_reads = Turns(limits.PLAYERS_READS_AT_ONCE, limits.PLAYERS_QUEUE_SECONDS)
        table.watchers.append(tokens.forget_ended)
        api = self

        class GuardedRoute(APIRoute):
            async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
                if scope["method"] not in (self.methods or ()):
                    return await super().handle(scope, receive, send)
                by = api.admit(Request(scope), (self.openapi_extra or {})["x-roles"])
                try:
                    async with (
                        players_reads if by.role == PLAYER and scope["method"] == "GET" else nullcontext()
                    ):
                        api.check_still_known(Request(scope))
                        return await super().handle(scope, receive, send)
                finally:
                    api.dismiss(by)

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
            raw = await self._read(request)
            return Json(await self.ask(request, kind.from_plain_json(raw) or _parse(raw, kind)))

        self.short_cuts["POST", f"/v1/{kind.path}"] = kind.roles, post
        name = kind.path.rpartition("/")[2].replace("-", "_")
        self.route("POST", kind.path, kind.roles, reply_of(kind), kind, name=name, description=kind.__doc__)(
            post
        )

    def admit(self, request: Request, roles: Collection[str]) -> Actor:
        """It comes before the body is read. Whoever is admitted must be dismissed."""
        now, authorization = time.monotonic(), header(request, b"authorization")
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
        self._shares.open_request(by)
        request.scope.update(actor=by, token_digest=digest)
        return by

    def check_still_known(self, request: Request) -> None:
        """A token can end while its request's body arrives, or while the request waits its turn."""
        if self.tokens.holder(request.scope["token_digest"]) != sender(request):
            raise unauthorized()

    def dismiss(self, by: Actor) -> None:
        self._shares.close_request(by)

    async def body(self, request: Request, kind: type[Body]) -> Body:
        """It is read as JSON, whatever type the client gives it."""
        return _parse(await self._read(request), kind)

    async def _read(self, request: Request) -> bytes:
        role = sender(request).role
        most = limits.MAX_PLAYER_BODY_BYTES if role == PLAYER else limits.MAX_BODY_BYTES
        if int(header(request, b"content-length") or 0) > most:
            raise _too_large(most)
        chunks, size, more = [], 0, True
        try:
            with self._arriving:
                while more:
                    part = await request.receive()
                    if part["type"] == "http.disconnect":
                        raise Refusal("bad_json", "The connection closed before the body ended.", 422)
                    chunk, more = part.get("body", b""), part.get("more_body", False)
                    if size + len(chunk) > most:
                        raise _too_large(most)
                    self._shares.take_memory(role, len(chunk), size)
                    chunks.append(chunk)
                    size += len(chunk)
        except TimeoutError:
            if self.table.stopped.is_set():
                raise stopping() from None
            message = f"A body must arrive whole within {limits.BODY_SECONDS:g} seconds."
            raise Refusal("too_slow", message, 408, {"Connection": "close"}) from None
        finally:
            self._shares.give_back_memory(role, size)
        return b"".join(chunks)

    def refuse_arriving_bodies(self) -> None:
        """Once the table has stopped."""
        self._arriving.expire()

    async def submit(self, request: Request, command: Command) -> Reply:
        """Returns once what it changed is on disk."""
        reply: Reply = msgspec.json.decode(await self.ask(request, command))
        return reply

    async def ask(self, request: Request, command: Command) -> bytes:
        """As `submit`, for a reply that is only passed on."""
        by = sender(request)
        command.check_sender(by)
        try:
            with self._answering:
                async with self._turns[by.role]:
                    self.check_still_known(request)
                    return await self.table.ask((command, by))
        except TimeoutError:
            raise _no_answer() from None

    @contextmanager
    def journal(self) -> Iterator[JournalReader]:
        """For routes that run on a worker thread, where a long read delays nobody.

        The disk may be ahead of what the table's gate has let through, and then this waits for the gate.
        """
        self.check_not_blocked()
        with self.table.feed.reading() as journal:
            head = journal.head()[0] if self._is_synchronous else 0
            give_up = time.monotonic() + limits.ANSWER_SECONDS
            while self.table.feed.head < head:
                if self.table.stopped.is_set() or time.monotonic() > give_up:
                    raise _no_answer()
                time.sleep(BARRIER_POLL_SECONDS)
                self.check_not_blocked()
            yield journal

    def check_not_blocked(self) -> None:
        if cause := blocking_fault(self.table.view):
            raise refusal_for(cause)


def _no_answer() -> Refusal:
    message = "The table did not answer in time. Send the same request again to learn its fate."
    return Refusal("no_answer", message, 503)


def _parse(raw: bytes, kind: type[Body]) -> Body:
    raw = raw.removeprefix(b"\xef\xbb\xbf").strip()
    parsed = parse_json(raw) if raw else None
    return checked(kind, "body", {} if parsed is None else parsed)


def checked(kind: type[Body], place: str, values: object) -> Body:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise bad_request([{**each, "loc": (place, *each["loc"])} for each in error.errors()[:5]]) from None


def _too_large(most: int) -> Refusal:
    return Refusal("too_large", f"A body may hold at most {most:,} bytes.", 413)


def bad_request(problems: Collection[Any]) -> Refusal:
    said = (f"{'.'.join(map(str, each['loc'])):.200}: {each['msg']}" for each in problems)
    return Refusal("bad_request", "; ".join(said), 422)

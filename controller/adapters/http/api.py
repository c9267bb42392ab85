"""Handles a request to the table's API: checks the caller, reads the request, and runs its route."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncGenerator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from aiohttp import web

from controller.adapters.http import limits
from controller.adapters.http.access import Tokens, unauthorized, unreadable_journal
from controller.adapters.http.body import BodyReader, parse_body
from controller.adapters.http.day_opening import DayOpening
from controller.adapters.http.query_cache import QueryCache
from controller.adapters.http.quotas import OpenRequests, RateLimit, player_write_limit
from controller.adapters.http.routing import Caller, Route, client_address, json_response
from controller.adapters.http.settings import ApiSection
from controller.adapters.http.stream.hub import EventHub
from controller.core.actors import PLAYER
from controller.core.commands.base import Command
from controller.core.refusal import Refusal
from controller.journal.clips import FoundPart, RoundFootage
from controller.journal.reader import JournalReader
from controller.journal.reader_pool import ReaderPool
from controller.journal.records import JournalError
from controller.journal.transfers import TransferFeed
from controller.runtime.channel import ANSWER_SECONDS, RemoteTable, no_answer
from controller.runtime.outbox import blocking_fault, refusal_for

log = logging.getLogger(__name__)

STREAM = "/v1/events"
BARRIER_POLL_SECONDS = 0.002


class LiveVideo(Protocol):
    url: str | None
    pages: list[web.RouteDef]

    def ticket(self) -> str: ...


class Clips(Protocol):
    async def parts(self, footage: RoundFootage) -> list[FoundPart]: ...

    def read(self, part: FoundPart) -> AsyncGenerator[bytes, None]: ...


class Video(NamedTuple):
    """What the API is given of the video adapter."""

    live: LiveVideo | None
    clips: Clips


class Api:
    """The service that every handler in `routes/` is given."""

    def __init__(
        self,
        table: RemoteTable,
        tokens: Tokens,
        section: ApiSection,
        connections: int,
        synchronous: bool,
        video: Video,
    ) -> None:
        """`synchronous` says that nothing may be shown until the replica has it."""
        self.table, self.tokens, self._section, self._synchronous = table, tokens, section, synchronous
        table.watchers.append(tokens.forget_ended)
        self.hub, self.queries, self.transfers = EventHub(table), QueryCache(table.feed), TransferFeed()
        tokens.on_new_users = self.hub.wake_users
        self.bodies, self.video = BodyReader(), video
        self.day_opening = DayOpening(table.config)
        self.reports_running = threading.BoundedSemaphore(limits.REPORTS_AT_ONCE)
        self._open_requests = OpenRequests(connections)
        self._player_writes = player_write_limit()
        message = "Too many unknown tokens have come from this address. A known token still works."
        self._failed_sign_ins = RateLimit(limits.MAX_FAILURES, "too_many_failures", message)
        self._at_the_table = {role: asyncio.Semaphore(count) for role, count in limits.AT_ONCE.items()}
        self._players_threads = ThreadPoolExecutor(limits.PLAYERS_READS_AT_ONCE)
        self._others_threads = ThreadPoolExecutor(limits.OTHERS_READS_AT_ONCE)
        self._readers = ReaderPool(table.feed.path, table.feed.archive_dirs)

    async def handle(self, route: Route, request: web.Request) -> web.StreamResponse:
        """A handler that is not `async` runs on a thread, where a long read of the journal delays nobody."""
        caller = self._identify(route, request)
        actor = caller.actor
        actor.check_role(route.roles)
        if actor.role == PLAYER and route.method != "GET":
            self._player_writes.count(actor.name)
        self._open_requests.add(actor)
        try:
            arguments = route.read_parameters(request)
            if route.body:
                arguments["body"] = parse_body(await self.bodies.read(request, actor.role), route.body)
            if route.is_async:
                return json_response(await route.handler(self, caller, **arguments))
            threads = self._players_threads if actor.role == PLAYER else self._others_threads
            reply = await asyncio.wrap_future(threads.submit(route.handler, self, caller, **arguments))
            self.check_token(caller)
            return json_response(reply)
        except JournalError as error:
            raise error if isinstance(error, Refusal) else unreadable_journal() from None
        finally:
            self._open_requests.remove(actor)

    def _identify(self, route: Route, request: web.Request) -> Caller:
        if (authorization := request.headers.get("Authorization")) is not None:
            digest = self.tokens.digest_in(authorization)
        elif route.path == STREAM and "ticket" in request.query:
            digest = self.tokens.digest_behind(request.query["ticket"])
        else:
            raise unauthorized()
        if actor := self.tokens.holder(digest):
            return Caller(actor, digest, request)
        address = client_address(request, self._section)
        if self._failed_sign_ins.count(address) == 0:
            log.warning("%s keeps sending unknown tokens.", address)
        raise unauthorized()

    def check_token(self, caller: Caller) -> None:
        """A token can end while its request is arriving, waiting or streaming."""
        if self.tokens.holder(caller.token_digest) != caller.actor:
            raise unauthorized()

    async def ask(self, caller: Caller, command: Command) -> bytes:
        """Returns the table's reply as JSON, once what the command changed is on disk."""
        command.check_sender(caller.actor)
        async with self._at_the_table[caller.actor.role]:
            self.check_token(caller)
            return await self.table.ask(command, caller.actor)

    @contextmanager
    def journal(self) -> Iterator[JournalReader]:
        """For handlers on a thread. It waits while the disk holds records that the replica does not."""
        self.check_not_blocked()
        with self._readers.reading() as journal:
            head = journal.head()[0] if self._synchronous else 0
            give_up = time.monotonic() + ANSWER_SECONDS
            while self.table.feed.head < head:
                if self.table.stopped.is_set() or time.monotonic() > give_up:
                    raise no_answer()
                time.sleep(BARRIER_POLL_SECONDS)
                self.check_not_blocked()
            yield journal

    def check_not_blocked(self) -> None:
        if cause := blocking_fault(self.table.view):
            raise refusal_for(cause)

"""Carries a table's port to a second process, over a pipe.

That process has its own interpreter, memory and file descriptors, so no crowd that it serves can take any
from the journal or the device. The table sends `TableUpdate` and `Reload`. It receives `Outcome`, and
lists of numbered requests.
"""

import asyncio
import itertools
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, NamedTuple

import msgspec

from controller.core.actors import Actor
from controller.core.commands.base import Command, Reply
from controller.core.refusal import Refusal
from controller.core.round.views import TableView
from controller.journal.feed import Feed
from controller.journal.records import JournalError, Record, read_record
from controller.runtime.engine import Answer, Request
from controller.runtime.inbox import stopping
from controller.runtime.port import TablePort
from controller.runtime.settings import TableConfig
from drivers.errors import UserError

log = logging.getLogger(__name__)

START_SECONDS = 300  # several tables that start together on one slow core can need minutes
HEARTBEAT_SECONDS = 1
ANSWER_SECONDS = 30

# Its number, a command or the name of a report, and the sender's name and role. Plain tuples pickle quickest.
NumberedRequest = tuple[int, Command | str, str, str]


def no_answer() -> Refusal:
    message = "The table did not answer in time. Send the same request again to learn what became of it."
    return Refusal("no_answer", message, 503)


class TableUpdate(NamedTuple):
    """Records come no later than the view and the answers that depend on them."""

    records: list[tuple[int, bytes, str]]
    view: TableView | None
    answers: list[tuple[int, bytes | Refusal]]  # a reply as JSON, since most are only passed on
    last: bool = False  # the table has stopped


class Reload(NamedTuple):
    settings: Any


class Outcome(NamedTuple):
    """The other process's answer to its start, and to each `Reload`."""

    problem: str | None = None


_GONE = Outcome("the API is being started again. Reload in a moment.")


class PortServer:
    """The table's end. `reports` are answered at once, without the table's thread."""

    def __init__(
        self, pipe: Connection, table: TablePort, reports: Mapping[str, Callable[[], Reply]]
    ) -> None:
        self._pipe, self._table, self._reports = pipe, table, reports
        self._cursor = table.follow()
        self._answers: deque[tuple[int, Answer]] = deque()
        self._changed = threading.Event()
        self._stopping = False
        self._sending = threading.Lock()
        self._outcomes: SimpleQueue[Outcome] = SimpleQueue()
        self.silent_seconds = 0  # its supervisor counts them, and any message sets them back
        self._sender = threading.Thread(target=self._send_updates, name="port sender", daemon=True)
        self._receiver = threading.Thread(target=self._take_requests, name="port receiver", daemon=True)
        table.watch(self._changed.set)

    def start(self) -> None:
        """Returns once the other process is ready. Raises UserError if it cannot be."""
        try:
            self._pipe.send((self._cursor.seq, self._table.view()))
            outcome = (
                self._pipe.recv() if self._pipe.poll(START_SECONDS) else Outcome("the API did not start.")
            )
        except (EOFError, OSError):
            outcome = Outcome("the API's process ended while it was starting.")
        if outcome.problem:
            raise UserError(outcome.problem)
        self._sender.start()
        self._receiver.start()

    @property
    def alive(self) -> bool:
        return self._sender.is_alive() and self._receiver.is_alive()

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()
        self._receiver.join(timeout=5)  # it ends when the other process does

    def reload(self, settings: object) -> None:
        """Returns once the other process uses them. Raises UserError if it does not."""
        try:
            self._send(Reload(settings))
            outcome = self._outcomes.get()
        except OSError:
            outcome = _GONE
        if outcome.problem:
            raise UserError(outcome.problem)

    def _send(self, message: TableUpdate | Reload) -> None:
        with self._sending:
            self._pipe.send(message)

    def _take_requests(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                message, self.silent_seconds = self._pipe.recv(), 0
                if isinstance(message, Outcome):
                    self._outcomes.put(message)
                    continue
                for number, asked, name, role in message:
                    if isinstance(asked, str):
                        self._answer(number, self._report(asked))
                    else:
                        self._table.submit(Request(asked, Actor(name, role), partial(self._answer, number)))
        self._outcomes.put(_GONE)

    def _report(self, name: str) -> Answer:
        if name not in self._reports:
            return Refusal("wrong_game", f"This table has no {name}.", 404)
        return self._reports[name]()

    def _answer(self, number: int, answer: Answer) -> None:
        self._answers.append((number, answer))
        if not self._changed.is_set():
            self._changed.set()

    def _send_updates(self) -> None:
        shown = None
        with suppress(OSError):
            while True:
                self._changed.wait()
                self._changed.clear()
                last, view = self._stopping, self._table.view()
                answers = [
                    (number, answer if isinstance(answer, Refusal) else msgspec.json.encode(answer))
                    for number, answer in (self._answers.popleft() for _ in range(len(self._answers)))
                ]
                records = self._records()
                self._send(TableUpdate(records, None if view is shown else view, answers, last))
                shown = view

    def _records(self) -> list[tuple[int, bytes, str]]:
        """Sends all but the last few that are on disk now, and returns those."""
        until = self._cursor.seq + self._cursor.lag
        while True:
            try:
                records = [(record.seq, record.body, record.hash) for record in self._cursor.read(1024)]
            except JournalError as error:
                log.error("The API has fallen behind, and cannot catch up yet: %s", error)
                return []
            if self._cursor.seq >= until:
                return records
            self._send(TableUpdate(records, None, []))


class RemoteTable:
    """The API's end of the pipe. Its `watchers` are called at each change of `feed` or `view`."""

    def __init__(self, pipe: Connection, config: TableConfig) -> None:
        self._pipe, self._game, self.config = pipe, config.game, config
        head, view = pipe.recv()
        self.feed = Feed(config.journal_path, head, config.archive_dirs())
        self.view: TableView = view
        self.watchers: list[Callable[[list[Record]], None]] = []
        self.stopped = asyncio.Event()
        self.killed = False  # and so had no time to say that it was stopping
        self._numbers = itertools.count()
        # The next number at each recent heartbeat. A timer for each request would cost a tenth of a bet.
        self._marks: deque[int] = deque(maxlen=ANSWER_SECONDS // HEARTBEAT_SECONDS + 1)
        self._waiting: dict[int, asyncio.Future[bytes]] = {}
        self._unsent: list[NumberedRequest] = []

    def start(self, reload: Callable[[Any], None]) -> None:
        """Tells the table that this process is ready. `reload` may raise UserError."""
        self._reload, self._loop = reload, asyncio.get_running_loop()
        with suppress(OSError):  # the table has ended meanwhile, and `_receive` learns of it too
            self._pipe.send(Outcome())
        self._loop.add_reader(self._pipe.fileno(), self._receive)
        os.set_blocking(self._pipe.fileno(), True)  # the loop has just changed that, and messages go whole
        self._beat()

    def ask(self, asked: Command | str, by: Actor) -> asyncio.Future[bytes]:
        """The answer is JSON or a Refusal."""
        if self.stopped.is_set():
            raise stopping()
        loop, number = self._loop, next(self._numbers)
        if not self._unsent:
            loop.call_soon(self._send)  # with all others that are asked in this turn of the loop
        self._unsent.append((number, asked, *by))
        answer = self._waiting[number] = loop.create_future()
        return answer

    def _beat(self) -> None:
        """Sends what waits, even if that is nothing, to show that this loop still turns. Ends long waits."""
        self._send()
        self._marks.append(next(self._numbers))
        for overdue in [number for number in self._waiting if number < self._marks[0]]:
            if not (waiting := self._waiting.pop(overdue)).done():
                waiting.set_exception(no_answer())
        self._loop.call_later(HEARTBEAT_SECONDS, self._beat)

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, []
        with suppress(OSError):  # `_receive` learns of it too
            self._pipe.send(unsent)

    def _receive(self) -> None:
        try:
            update: TableUpdate | Reload = self._pipe.recv()
        except (EOFError, OSError):
            self._loop.remove_reader(self._pipe.fileno())
            self.killed = True
            self.stopped.set()
            return
        if isinstance(update, Reload):
            try:
                self._reload(update.settings)
                self._pipe.send(Outcome())
            except UserError as error:
                self._pipe.send(Outcome(str(error)))
            return
        if records := [read_record(self._game, *record) for record in update.records]:
            self.feed.publish(records)
        self.view = update.view or self.view
        if update.last:
            self.stopped.set()
        if update.records or update.view or update.last:
            for watcher in self.watchers:
                watcher(records)
        for number, answer in update.answers:
            if (waiting := self._waiting.pop(number, None)) and not waiting.done():
                if isinstance(answer, Refusal):
                    waiting.set_exception(answer)
                else:
                    waiting.set_result(answer)

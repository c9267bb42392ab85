"""All that an adapter is given of a running table."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import NamedTuple, Protocol

from controller.core.actors import Actor
from controller.core.commands.base import Command, Reply
from controller.core.events import Event
from controller.core.refusal import Refusal
from controller.core.round.views import TableView
from controller.journal.feed import JournalCursor
from controller.journal.records import Record
from controller.runtime.device_counts import DeviceCounts
from controller.runtime.engine import Answer, Request
from drivers.worker import Worker

log = logging.getLogger(__name__)

HUNG_SECONDS = 5
# Followers act this long after a commit, so that replies and the event stream get the interpreter first.
FOLLOW_AFTER_SECONDS = 0.05


class ApiStatus(NamedTuple):
    up: bool = True
    restarts: int = 0


@dataclass(frozen=True)
class ServiceStatus:
    idle_seconds: int  # since the loop last turned. Pulses wake it, so a finer figure would time the wheel
    requests_waiting: int
    journal_writable: bool
    device: DeviceCounts
    clock_behind_seconds: int = 0
    api: ApiStatus = field(default_factory=ApiStatus)

    @property
    def hung(self) -> bool:
        return self.idle_seconds >= HUNG_SECONDS or not self.api.up


class TablePort(Protocol):
    """Any thread may use it, and nothing here makes the table wait."""

    def submit(self, request: Request) -> None:
        """The request is resolved once all that its command changed is on disk."""

    def view(self) -> TableView:
        """A new object at each change, and once a second."""

    def status(self) -> ServiceStatus: ...

    def follow(self, after: int | None = None, only: tuple[type[Event], ...] = ()) -> JournalCursor:
        """The records after that one, or from now."""

    def watch(self, wake: Callable[[], None]) -> None:
        """`wake` is called whenever there is a new record or view. It must return at once."""


def ask(table: TablePort, command: Command, by: Actor) -> Reply:
    """Waits for the table's answer, and raises it if it is a refusal."""
    answers: SimpleQueue[Answer] = SimpleQueue()
    table.submit(Request(command, by, answers.put))
    if isinstance(answer := answers.get(), Refusal):
        raise answer
    return answer


class RecordDispatcher(Worker):
    """Hands each record from now on to some quick handlers, on a thread of its own."""

    def __init__(self, table: TablePort, handlers: Sequence[Callable[[Record], None]]) -> None:
        super().__init__("follower")
        self._cursor = table.follow()
        self._handlers = handlers
        self._reading = threading.Lock()
        table.watch(self.woken.set)

    def catch_up(self) -> None:
        with self._reading:
            try:
                while records := self._cursor.read():
                    for record in records:
                        self._hand_out(record)
            except Exception:
                log.exception("The journal could not be followed; the table goes on")

    def _hand_out(self, record: Record) -> None:
        for handle in self._handlers:
            try:
                handle(record)
            except Exception:
                log.exception("A follower failed on record %d; the table goes on", record.seq)

    def run(self) -> None:
        stopping = False
        while not stopping:
            self.woken.wait()
            stopping = self.stopping.wait(FOLLOW_AFTER_SECONDS)
            self.woken.clear()
            self.catch_up()

"""Everything that a table publishes goes through here: its records, its view and its replies."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from controller.core import faults
from controller.core.actors import PLATFORM, PLAYER
from controller.core.commands.queries import ReadTable
from controller.core.commands.staff import Correct
from controller.core.events import PlayedOn, ReplicaRejoined, timestamp
from controller.core.game import Game
from controller.core.refusal import Refusal
from controller.core.round.state import Fault
from controller.core.round.table import AnyTable
from controller.core.round.views import TableView, table_view
from controller.journal.feed import Feed
from controller.journal.records import Record
from controller.runtime.engine import Answer, Request
from controller.runtime.inbox import stopping
from drivers.readings import DeviceFault

_CAUSES = {each.code: each for each in (faults.REPLICA_AWAY, faults.TAKEN_OVER, faults.REPLICA_CONFLICT)}


def blocking_fault(view: TableView) -> DeviceFault | None:
    """The replica's fault in this view, if there is one. While it lasts, nothing is published."""
    return _CAUSES.get(view["fault"]["code"]) if view["fault"] else None


class Outbox:
    """Publishes records, views and replies as soon as they are on disk."""

    def __init__(self, feed: Feed, view: TableView) -> None:
        self.feed, self.view = feed, view
        self.watchers: list[Callable[[], None]] = []

    @property
    def replica_away(self) -> bool:
        """True if the table needs its replica and cannot reach it."""
        return False

    @property
    def shut_out(self) -> bool:
        """True if this machine must never play again."""
        return False

    def admit(self, requests: list[Request]) -> list[Request]:
        """Returns the requests that the table is to carry out, and answers the others."""
        return requests

    def publish(self, records: list[Record]) -> None:
        self.feed.publish(records)
        self._wake_watchers()

    def show(self, view: TableView) -> None:
        self.view = view
        self._wake_watchers()

    def stand_down(self) -> None:
        """The table is shut out, and has written its last record."""

    def close(self) -> None:
        """The table has stopped."""

    def _wake_watchers(self) -> None:
        for wake in self.watchers:
            wake()


class Replica(Protocol):
    is_synchronous: bool  # nothing may be published before it is stored
    played_on: bool  # for its own reports
    stored: int  # the last record that the broker has acknowledged
    shut_out: DeviceFault | None

    @property
    def is_away(self) -> bool: ...

    def start(self, journal_id: str, head: int, on_change: Callable[[], None]) -> None: ...

    def take(self, records: list[Record]) -> None:
        """One commit. It must never wait."""

    def stand_down(self) -> None: ...

    def stop(self) -> None: ...


@dataclass(slots=True)
class _Held:
    seq: int  # it may be published once this record is stored
    publish: Callable[[], None]
    request: Request | None  # if it is an answer
    is_view: bool


class ReplicationBarrier(Outbox):
    """Holds back each record, view and reply, in order, until the replica has what it depends on.

    The table's thread puts things in, and the replica's thread lets them out.
    """

    def __init__(self, feed: Feed, game: Game, table: AnyTable, replica: Replica) -> None:
        super().__init__(feed, table_view(table))
        self._replica, state = replica, table.state
        replica.played_on = state.played_on
        self._written = feed.head
        self._held: deque[_Held] = deque()
        self._cause: DeviceFault | None = None  # why nothing can be published now
        self._cause_at = ""
        # The last run may have ended on a result that it never published.
        self._published_view, self._has_published = _blank_view(game, table), False
        self._lock = threading.RLock()
        self.show(self.view)
        replica.start(state.journal_id, feed.head, self._release)
        self._release()

    @property
    def replica_away(self) -> bool:
        return self._replica.is_synchronous and self._replica.is_away

    @property
    def shut_out(self) -> bool:
        return self._replica.shut_out is not None

    @property
    def _holding(self) -> bool:
        return self._replica.is_synchronous and not self._replica.played_on

    def admit(self, requests: list[Request]) -> list[Request]:
        with self._lock:
            self._release()  # the wait may have become too long
            admitted: list[Request] = []
            for request in requests:
                if self._cause and isinstance(request.command, ReadTable):
                    request.resolve(self.view)
                elif self._cause and (self.shut_out or _may_move_money(request)):
                    request.resolve(refusal_for(self._cause))
                else:
                    admitted.append(Request(request.command, request.by, partial(self._answer, request)))
            return admitted

    def publish(self, records: list[Record]) -> None:
        with self._lock:
            self._written = records[-1].seq
            self._replica.take(records)
            for record in records:
                if isinstance(record.event, PlayedOn | ReplicaRejoined):
                    self._replica.played_on = isinstance(record.event, PlayedOn)
            self._hold(partial(super().publish, records))

    def show(self, view: TableView) -> None:
        with self._lock:
            if self._held and self._held[-1].is_view and self._held[-1].seq == self._written:
                self._held.pop()
            self._hold(partial(self._publish_view, view), is_view=True)
            if self._cause:
                self._show_cause()  # screens must know that the table is alive

    def stand_down(self) -> None:
        self._replica.stand_down()

    def close(self) -> None:
        self._replica.stop()
        with self._lock:
            self._release()
            self._refuse_held(stopping)

    def _answer(self, request: Request, answer: Answer) -> None:
        with self._lock:
            self._hold(partial(request.resolve, answer), request)

    def _hold(
        self, publish: Callable[[], None], request: Request | None = None, is_view: bool = False
    ) -> None:
        self._held.append(_Held(self._written, publish, request, is_view))
        self._release()

    def _release(self) -> None:
        with self._lock:
            replica, held = self._replica, self._held
            while held and not replica.shut_out and (not self._holding or held[0].seq <= replica.stored):
                held.popleft().publish()
            away = self._holding and (replica.is_away or not self._has_published)
            cause = replica.shut_out or (faults.REPLICA_AWAY if away else None)
            if cause is not self._cause:
                self._cause, self._cause_at = cause, timestamp(time.time())
                self._show_cause()
            if cause:
                self._refuse_held(partial(refusal_for, cause))

    def _refuse_held(self, refusal: Callable[[], Refusal]) -> None:
        """Refuses the waiting replies. Their changes are on disk and may stand: a retry finds out."""
        for each in self._held:
            if each.request:
                each.request.resolve(self.view if isinstance(each.request.command, ReadTable) else refusal())
        self._held = deque(each for each in self._held if not each.request)

    def _publish_view(self, view: TableView) -> None:
        self._published_view, self._has_published = view, True
        self._show_cause()

    def _show_cause(self) -> None:
        view = self._published_view
        super().show(_with_fault(view, self._cause, self._cause_at) if self._cause else view)


def _blank_view(game: Game, table: AnyTable) -> TableView:
    """The view of a table that has never played."""
    state = game.new_state(table.state.stored_rules)
    state.table_id, state.journal_id = table.state.table_id, table.state.journal_id
    return table_view(game.table(state, table.device, table.history, table.has_room))


def _with_fault(view: TableView, cause: DeviceFault, at: str) -> TableView:
    fault = Fault(code=cause.code, message=cause.message, remedy=cause.remedy, needs_supervisor=False, at=at)
    return {**view, "phase": "fault", "fault": fault, "closes_at": None, "seconds_left": None}


def _may_move_money(request: Request) -> bool:
    """Staff's calls about the round in play are still recorded, though they get no answer."""
    command = request.command
    return not command.only_reads and (request.by.role in (PLATFORM, PLAYER) or isinstance(command, Correct))


def refusal_for(cause: DeviceFault) -> Refusal:
    then = "later" if cause is faults.REPLICA_AWAY else "to the machine that runs the table"
    return Refusal(cause.code, f"{cause.message} Send the same request again {then}.", 503)

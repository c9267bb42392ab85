"""The table loop: the one thread that owns the table and writes the journal."""

import logging
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from controller.core.events import (
    Configured,
    Event,
    RoundOpened,
    RoundSettled,
    RoundVoid,
    Started,
    StoredRules,
    UserOnRecord,
)
from controller.core.round.changes import ChangeSource
from controller.core.round.state import Obstacle
from controller.core.round.table import Camera
from controller.core.round.views import TableView, differ_only_in_time
from controller.journal.feed import Feed, JournalCursor
from controller.journal.records import Record
from controller.journal.writer import Journal
from controller.runtime.device_counts import DeviceCounter
from controller.runtime.engine import Engine, Request
from controller.runtime.inbox import Inbox
from controller.runtime.notify import notify
from controller.runtime.outbox import Outbox, Replica, ReplicationBarrier
from controller.runtime.port import ApiStatus, ServiceStatus
from controller.runtime.settings import TableConfig
from drivers.errors import UserError
from drivers.links.link import Connected, Link, LinkEvent, Received

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
PULSE_SECONDS = 1  # for systemd's watchdog, and for screens that must know the table is alive


class TrafficRecorder(Protocol):
    """Is shown the device's traffic, in order with the rounds. It must never wait."""

    def record(self, event: LinkEvent) -> None: ...

    def discarded(self, received: Received) -> None: ...

    def sent(self, data: bytes, at: float) -> None: ...

    def mark(self, round: int, what: str, at: float) -> None: ...

    def configured(self, rules: StoredRules, at: float) -> None: ...


class LatencyMetrics(Protocol):
    def commit_took(self, seconds: float) -> None: ...

    def input_took(self, seconds: float) -> None:
        """From reading a device's bytes to having what they caused on disk."""


class TableLoop:
    """To other threads it is a `TablePort`, and no more."""

    def __init__(
        self,
        config: TableConfig,
        journal: Journal,
        link: Link,
        recorder: TrafficRecorder,
        latency: LatencyMetrics,
        replica: Replica | None = None,
        camera: Callable[[], Camera | None] = lambda: None,
    ) -> None:
        self._link, self._recorder, self._latency = link, recorder, latency
        self._inbox, self._camera = Inbox(), camera
        self._engine = engine = Engine(
            config, journal, time, self._send, lambda: shutil.disk_usage(config.table.state_dir).free
        )
        engine.on_commit, engine.on_commit_time = self._publish, latency.commit_took
        engine.table.camera = camera()
        self._view = engine.view()  # the latest, which the outbox may still hold back
        feed = Feed(config.journal_path, engine.published_seq, config.archive_dirs())
        self._outbox = (
            ReplicationBarrier(feed, config.game, engine.table, replica)
            if replica
            else Outbox(feed, self._view)
        )
        self._stopping = False
        self._last_turn = time.monotonic()
        self._device_counter = DeviceCounter(engine.device, self._last_turn)
        self._next_pulse = 0.0
        self._waiting_for: Obstacle | None = None
        self.api_status: Callable[[], ApiStatus] = ApiStatus

    # The port

    def submit(self, request: Request) -> None:
        self._inbox.submit(request)

    def view(self) -> TableView:
        return self._outbox.view

    def status(self) -> ServiceStatus:
        idle, writable = int(time.monotonic() - self._last_turn), self._engine.outage is None
        device, behind = self._device_counter.latest, self._engine.clock_behind
        return ServiceStatus(idle, len(self._inbox), writable, device, behind, self.api_status())

    def follow(self, after: int | None = None, only: tuple[type[Event], ...] = ()) -> JournalCursor:
        return self._outbox.feed.follow(self._outbox.feed.head if after is None else after, only)

    def watch(self, wake: Callable[[], None]) -> None:
        self._outbox.watchers.append(wake)

    # The loop

    def start(self, started: Started | None = None, users: Sequence[UserOnRecord] = ()) -> None:
        """Ends whatever the last run left unfinished, and starts reading the device."""
        if self._outbox.shut_out:
            return
        self._engine.start(started, users)
        self._view = self._engine.view()
        self._outbox.show(self._view)
        self._link.start(self._inbox.wake)

    def reload(self, rules: StoredRules, users: Sequence[UserOnRecord], origin: ChangeSource) -> None:
        """Any thread may call it."""
        self._engine.reload(rules, users, origin)
        self._inbox.wake()

    @property
    def rules_waiting(self) -> bool:
        """True if a reload has brought rules that wait for the end of this round."""
        return self._engine.table.pending_rules is not None

    def stop(self) -> None:
        """Safe in a signal handler. A round whose stakes are closed is finished first."""
        self._stopping = True
        self._engine.stop()

    def run(self, vital: Mapping[str, Callable[[], bool]]) -> None:
        """Runs the table until it has stopped on request, or until one of the `vital` parts has died."""
        try:
            while not (self._engine.stopped or self._outbox.shut_out):
                self._turn()
                if self._last_turn >= self._next_pulse:
                    self._pulse({"device reader": lambda: self._link.alive, **vital})
                until_deadline = self._engine.table.deadline - time.monotonic()
                self._inbox.wait(until_deadline if 0 < until_deadline < TICK_SECONDS else TICK_SECONDS)
            if self._outbox.shut_out:
                self._stand_down(vital)
        finally:
            self._inbox.close()
            self._outbox.close()

    def _stand_down(self, vital: Mapping[str, Callable[[], bool]]) -> None:
        """Lets go of the device, which the other machine needs, and stays only to say what has happened."""
        self._link.stop()
        self._outbox.stand_down()
        while not self._stopping:
            self._outbox.admit(self._inbox.take())
            self._last_turn = time.monotonic()
            if self._last_turn >= self._next_pulse:
                self._outbox.show(self._view)
                self._pulse(vital)
            self._inbox.wait(TICK_SECONDS)

    def _turn(self) -> None:
        engine, device = self._engine, self._engine.device
        requests = self._outbox.admit(self._inbox.take())
        engine.table.replica_away, engine.table.camera = self._outbox.replica_away, self._camera()
        # Only now, with the requests in hand, is the device's input known to be no older than they are.
        behind = engine.stalled or device.backlog or device.discarding
        must_be_current = behind or not all(request.command.only_reads for request in requests)
        backlog = must_be_current and not self._link.catch_up()
        inputs = self._link.take()
        self._record(inputs)
        published_seq = engine.published_seq
        engine.step(inputs, requests, backlog)
        self._last_turn = time.monotonic()
        if (
            engine.published_seq > published_seq
            and not requests
            and inputs
            and isinstance(inputs[-1], Received)
        ):
            self._latency.input_took(self._last_turn - inputs[-1].at)
        self._show_view(even_if_unchanged=self._last_turn >= self._next_pulse)

    def _show_view(self, even_if_unchanged: bool = False) -> None:
        view = self._engine.view()
        if even_if_unchanged or not differ_only_in_time(view, self._view):
            self._device_counter.observe(self._engine.table.state, time.monotonic())
            self._view = view
            self._outbox.show(view)

    def _record(self, inputs: list[LinkEvent]) -> None:
        discarding = self._engine.device.discarding
        for event in inputs:
            discarding |= isinstance(event, Connected)
            if discarding and isinstance(event, Received):
                self._recorder.discarded(event)
            else:
                self._recorder.record(event)

    def _pulse(self, vital: Mapping[str, Callable[[], bool]]) -> None:
        self._next_pulse = self._last_turn + PULSE_SECONDS
        for name, is_alive in vital.items():
            if not is_alive():
                raise UserError(
                    f"the {name} has died, so the controller stops. Starting it again recovers the table."
                )
        view = self._outbox.view
        if view["waiting_for"] and view["waiting_for"] != self._waiting_for:
            log.info("Waiting: %(message)s %(remedy)s", view["waiting_for"])
        self._waiting_for = view["waiting_for"]
        trouble = view["fault"] or view["waiting_for"]
        status = f"round {view['round']}, {view['phase']}" + (f": {trouble['code']}" if trouble else "")
        notify(f"WATCHDOG=1\nSTATUS={status}" if self.api_status().up else "STATUS=the API does not answer")

    def _send(self, data: bytes) -> None:
        self._link.send(data)
        self._recorder.sent(data, time.monotonic())

    def _publish(self, records: list[Record]) -> None:
        self._outbox.publish(records)
        self._show_view()  # now, so that each stream is sent both in one write
        for event in (record.event for record in records):
            if isinstance(event, RoundOpened | RoundSettled | RoundVoid):
                self._recorder.mark(
                    event.round, "opened" if isinstance(event, RoundOpened) else "ended", time.monotonic()
                )
            elif isinstance(event, Configured):
                self._recorder.configured(event.rules, time.monotonic())

"""One turn of the table loop: decide, commit, then tell.

The engine has no threads and is given its clock, so the service and the simulations run the same code.
"""

import logging
import time
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import apsw

from controller.core import currencies, faults
from controller.core.actors import Actor
from controller.core.clock import SET_BACK_SECONDS, seconds_of
from controller.core.commands.base import Command, Reply
from controller.core.events import Event, JournalCreated, NoticeGiven, StoredRules, UserOnRecord, timestamp
from controller.core.refusal import Refusal
from controller.core.round.changes import AT_START, ChangeSource, PendingRules, PendingUsers
from controller.core.round.device import Device
from controller.core.round.state import AnyState
from controller.core.round.table import AnyTable
from controller.core.round.views import TableView, table_view
from controller.journal.database import DATABASE_ERRORS
from controller.journal.records import JournalError, Record
from controller.journal.schema import FORMAT_VERSION, explaining_errors
from controller.journal.writer import Journal, replay
from controller.runtime.settings import TableConfig
from drivers.decoder import DeviceAction
from drivers.errors import ConfigError
from drivers.links.link import LinkEvent, Received
from drivers.readings import DeviceFault, Reading, Send

log = logging.getLogger(__name__)

RETRY_SECONDS = 1  # between attempts to write a journal that has failed
STALL_SECONDS = 0.5  # a longer gap between steps means that input has waited


class Clock(Protocol):
    """The `time` module is one."""

    def monotonic(self) -> float: ...

    def time(self) -> float: ...


Answer = Reply | Refusal


@dataclass(slots=True)
class Request:
    command: Command
    by: Actor
    on_answer: Callable[[Answer], object] = lambda answer: None  # must return at once
    answer: Answer | None = None

    def resolve(self, answer: Answer) -> None:
        self.answer = answer
        self.on_answer(answer)


class Engine:
    def __init__(
        self,
        config: TableConfig,
        journal: Journal,
        clock: Clock,
        send: Callable[[bytes], None],
        free_bytes: Callable[[], int],
    ) -> None:
        self.journal = journal
        self.device = Device(config.game.device, config.device, config.game_settings.pockets)
        self.on_commit: Callable[[list[Record]], None] = lambda records: None
        self.on_commit_time: Callable[[float], None] = lambda seconds: None
        self._config = config
        # What the configuration asks for outlives the table, which a failed commit throws away.
        self._users = PendingUsers([], AT_START)
        self._reloads: deque[tuple[PendingRules, PendingUsers]] = deque()
        self._unrecorded: list[Event] = []
        self._clock = clock
        self._send = send
        self._has_room = lambda: free_bytes() >= max(1, config.table.min_free_mb) * 2**20
        self._retry_at = 0.0
        self._last_step = clock.monotonic()
        self._stopping = False
        self._readable = True  # `table` is what the journal holds
        with explaining_errors(journal.path):
            self.published_seq = journal.head()[0]  # the last record that `on_commit` has been given
            state = journal.load_state() or self._begin_journal()
        _check_identity(config, state)
        digits = currencies.agreed_digits(
            state.house.currency, state.house.currency_digits, config.table.currency_digits
        )
        self._digits = {"currency_digits": digits}
        self._rules = PendingRules(config.stored_rules | self._digits, AT_START)
        self._last_wall = seconds_of(state.clock["latest"])
        self.table = self._table_for(state)

    @property
    def outage(self) -> DeviceFault | None:
        """Why nothing can be written now."""
        return self.table.outage

    def start(self, started: Event | None = None, users: Sequence[UserOnRecord] = ()) -> None:
        """Records the start, and ends whatever the last run left unfinished."""
        self._unrecorded, self._users = [started] if started else [], PendingUsers(users, AT_START)
        self._attempt(lambda: self._recover(None))

    def reload(self, rules: StoredRules, users: Sequence[UserOnRecord], origin: ChangeSource) -> None:
        """Any thread may call it. The next step records the users, and the rules wait for a round's end."""
        self._reloads.append((PendingRules(rules | self._digits, origin), PendingUsers(users, origin)))

    def stop(self) -> None:
        self._stopping = True

    @property
    def stopped(self) -> bool:
        return self._stopping and (self.outage is not None or not self.table.state.in_round)

    @property
    def stalled(self) -> bool:
        return self._clock.monotonic() - self._last_step > STALL_SECONDS

    @property
    def clock_behind(self) -> int:
        """How many seconds the clock is behind the time that the journal has reached."""
        return max(0, int(seconds_of(self.table.state.clock["latest"]) - self._clock.time()))

    def view(self) -> TableView:
        return table_view(self.table)

    def step(
        self, inputs: Sequence[LinkEvent], requests: Sequence[Request] = (), backlog: bool = False
    ) -> None:
        """Handles the device, then the timers, then the requests. `backlog` says that more input waits."""
        stalled_since = self._last_step if self.stalled else None
        if self.device.has_unread_input and self.table.stalled_since is not None:
            stalled_since = self.table.stalled_since  # what waited then has not all been read yet
        self._last_step = self._clock.monotonic()
        if self.outage and self._last_step >= self._retry_at:
            self._attempt(self._rebuild)
        self._set_time()
        self.table.stalled_since, self.device.backlog = stalled_since, backlog
        while self._reloads:
            self._attempt(self._take_reload)
        self._attempt(lambda: self._read_device(inputs))

        changes = [request for request in requests if not request.command.only_reads]
        answers: list[Answer] = []
        if changes and not (
            self.outage is None and self._attempt(lambda: self._run_commands(changes, answers))
        ):
            answers = [self._unavailable()] * len(changes)
        for request, answer in zip(changes, answers, strict=True):
            request.resolve(answer)
        for request in requests:
            if request.command.only_reads:
                request.resolve(self._answer(request) if self._readable else self._unavailable())

    def _take_reload(self) -> None:
        rules, self._users = self._reloads.popleft()
        if rules.rules != self._rules.rules:  # or rules that still wait would lose their own reason
            self._rules = self.table.pending_rules = rules
        if not self.outage:
            self.table.record_users(self._users)

    def _read_device(self, inputs: Sequence[LinkEvent]) -> None:
        table = self.table
        for event in inputs:
            self._route(self.device.handle(event), event.at if isinstance(event, Received) else table.now)
        # A ball launched now could not be recorded.
        self._route(self.device.tick(table.now, DeviceAction.RESET if self.outage else table.cue), table.now)
        if not self.outage:
            if self._stopping:
                table.stop()
            table.tick()
            self._commit_and_watch_clock()
            self.journal.snapshot_if_due(table.state)

    def _route(self, readings: list[Reading], at: float) -> None:
        for reading in readings:
            if isinstance(reading, Send):
                self._send(reading.data)
            elif not self.outage:
                self.table.receive(reading, at)

    def _run_commands(self, commands: list[Request], answers: list[Answer]) -> None:
        self.journal.look_ahead([bet for request in commands for bet in request.command.bet_ids])
        for request in commands:
            answers.append(self._answer(request))
            self._write()  # so that the next command's look-ups see this one's ids
        self._commit()

    def _answer(self, request: Request) -> Answer:
        try:
            return request.command.run(self.table, request.by)
        except Exception as error:
            if self.table.pending:
                raise  # memory has changed, and only the journal knows the truth
            if isinstance(error, Refusal):
                return error
            log.exception("A request failed before it changed anything")
            return Refusal("internal_error", "The controller could not answer. Nothing has changed.", 500)

    def _unavailable(self) -> Refusal:
        cause = self.outage or faults.JOURNAL_FAILED
        return Refusal(cause.code, f"{cause.message} Send the same request again later.", 503)

    # The journal

    def _write(self) -> None:
        for event in self.table.pending:
            self.journal.append(event)
        self.table.pending.clear()

    def _commit(self) -> None:
        self._write()
        if self.journal.has_uncommitted:
            started = time.perf_counter()
            records = self.journal.commit()
            seconds = time.perf_counter() - started
            self._publish(records)
            self.on_commit_time(seconds)

    def _commit_and_watch_clock(self) -> None:
        if self.table.wall < self._last_wall - SET_BACK_SECONDS:
            self.table.emit(
                NoticeGiven(code=faults.CLOCK_SET_BACK.code, message=faults.CLOCK_SET_BACK.message)
            )
        self._commit()
        self._last_wall = self.table.wall

    def _publish(self, records: list[Record]) -> None:
        if not records:
            return
        self.published_seq = records[-1].seq
        self.on_commit(records)

    def _attempt(self, work: Callable[[], None]) -> bool:
        """Whatever goes wrong, memory may be ahead of the disk, so the table is thrown away and read back."""
        try:
            work()
        except Exception as error:
            if not self.outage:
                self.table.outage = cause = _cause_of(error)
                log.error("%s (%s)", cause.message, error, exc_info=cause is faults.INTERNAL_ERROR)
            self._retry_at = self._clock.monotonic() + RETRY_SECONDS
            try:
                self._read_back()
            except (*DATABASE_ERRORS, JournalError) as failure:
                log.error("The journal cannot be read either: %s", failure)
            return False
        return True

    def _read_back(self) -> None:
        self._readable = False
        self.journal.rollback()
        state = self.journal.load_state()
        if state is None:
            raise JournalError("it is empty")
        outage, self.table = self.outage, self._table_for(state)
        self.table.outage, self._readable = outage, True
        self._publish(
            list(self.journal.records_after(self.published_seq))
        )  # a commit can fail and still reach the disk

    def _rebuild(self) -> None:
        if not self._readable:
            self._read_back()
        self._recover(self.outage)
        self.table.outage = None

    def _recover(self, cause: DeviceFault | None) -> None:
        self._set_time()
        for event in self._unrecorded:
            self.table.emit(event)
        self.table.record_users(self._users)
        self.table.recover(self._rules, cause)
        self._commit_and_watch_clock()
        self._unrecorded = []

    def _begin_journal(self) -> AnyState:
        config = self._config
        self.journal.append(
            JournalCreated(
                at=timestamp(self._clock.time()),
                format=FORMAT_VERSION,
                journal_id=str(uuid.uuid4()),
                table=config.table.id,
                rules={"currency_digits": currencies.DIGITS[config.table.currency]} | config.stored_rules,
            )
        )
        (first,) = self.journal.commit()
        self.published_seq = first.seq
        return replay(config.game, None, first)

    def _table_for(self, state: AnyState) -> AnyTable:
        table = self._config.game.table(state, self.device, self.journal, self._has_room)
        table.now, table.wall = self._clock.monotonic(), self._clock.time()
        return table

    def _set_time(self) -> None:
        self.table.now, self.table.wall = self._clock.monotonic(), self._clock.time()


def _check_identity(config: TableConfig, state: AnyState) -> None:
    for key, value in state.identity.items():
        if getattr(config.table, key) != value:
            raise ConfigError(
                f"table.{key}: the journal in {config.table.state_dir} was begun with {value!r}, "
                "which is fixed for its life. Set it back, or give this table a new table.state_dir."
            )


def _cause_of(error: Exception) -> DeviceFault:
    if not isinstance(error, apsw.Error | OSError):
        return faults.INTERNAL_ERROR
    return faults.DISK_FULL if isinstance(error, apsw.FullError) else faults.JOURNAL_FAILED

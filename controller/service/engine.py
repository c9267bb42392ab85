"""One turn of the table loop: decide, commit, then tell.

The engine has no threads and is given its clock, so the service and the simulations run the same code.
"""

import logging
import sqlite3
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field
from typing import Protocol

from controller.config.model import Config
from controller.games.wheels import POCKETS
from controller.journal.records import JournalError, Record
from controller.journal.schema import FORMAT_VERSION
from controller.journal.writer import Journal
from controller.table import faults
from controller.table.device import Device
from controller.table.events import Actor, Refusal, Reply, timestamp
from controller.table.game_states import new_state
from controller.table.red_dog_table import RedDogTable
from controller.table.roulette_table import RouletteTable
from controller.table.state import TableState
from controller.table.table import AnyTable
from controller.table.views import table_view
from drivers.decoder import Cue
from drivers.errors import ConfigError
from drivers.links.link import LinkEvent, Received
from drivers.readings import DeviceFault, Reading, Send

log = logging.getLogger(__name__)

RETRY_SECONDS = 1  # between attempts to write a journal that has failed
STALL_SECONDS = 0.5  # a longer gap between steps means that input has waited

TABLES: dict[str, Callable[..., AnyTable]] = {"roulette": RouletteTable, "red_dog": RedDogTable}


class Clock(Protocol):
    """The `time` module is one."""

    def monotonic(self) -> float: ...

    def time(self) -> float: ...


@dataclass(slots=True)
class Request:
    """Work for the table loop. With no `by` it only reads, and sees only what is on disk."""

    action: Callable[[AnyTable], Reply]
    by: Actor | None = None
    answer: Future[Reply] = field(default_factory=Future)


class Engine:
    def __init__(
        self,
        config: Config,
        journal: Journal,
        clock: Clock,
        send: Callable[[bytes], None],
        free_bytes: Callable[[], int],
    ) -> None:
        self.journal = journal
        self.device = _device_for(config)
        self.listeners: list[Callable[[list[Record]], None]] = []  # told of records once they are on disk
        self.on_commit_time: Callable[[float], None] = lambda seconds: None
        self.outage: DeviceFault | None = None  # why nothing can be written now
        self.told = journal.head()[0]  # the last record that listeners know of
        self._config = config
        self._clock = clock
        self._send = send
        self._has_room = lambda: free_bytes() >= max(1, config.table.min_free_mb) * 2**20
        self._retry_at = 0.0
        self._last_step = clock.monotonic()
        self._stopping = False
        self._readable = True  # `table` is what the journal holds
        self.table = self._table_for(journal.load_state() or self._begin_journal())
        _check_identity(config, self.table.state)

    def start(self) -> None:
        """Ends whatever the last run left unfinished."""
        self._attempt(lambda: self._recover(None))

    def stop(self) -> None:
        self._stopping = True

    @property
    def stopped(self) -> bool:
        return self._stopping and (self.outage is not None or not self.table.state.in_round)

    @property
    def stalled(self) -> bool:
        return self._clock.monotonic() - self._last_step > STALL_SECONDS

    def view(self) -> Reply:
        """The table as the journal has it, or as a fault for as long as the journal cannot be written."""
        view = table_view(self.table)
        if self.outage:
            fault = {**asdict(self.outage), "needs_supervisor": False, "at": timestamp(self.table.wall)}
            view |= {"phase": "fault", "fault": fault, "closes_at": None, "seconds_left": None}
        return view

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
        self._attempt(lambda: self._hear(inputs))

        commands = [request for request in requests if request.by]
        answers: list[Reply | Refusal] = []
        if commands and not (self.outage is None and self._attempt(lambda: self._obey(commands, answers))):
            answers = [self._unavailable()] * len(commands)
        for request, answer in zip(commands, answers, strict=True):
            _reply(request, answer)
        for request in requests:
            if not request.by:
                _reply(request, self._answer(request) if self._readable else self._unavailable())

    def _hear(self, inputs: Sequence[LinkEvent]) -> None:
        table = self.table
        for event in inputs:
            self._route(self.device.handle(event), event.at if isinstance(event, Received) else table.now)
        # A ball launched now could not be recorded.
        self._route(self.device.tick(table.now, Cue.RESET if self.outage else table.cue), table.now)
        if not self.outage:
            if self._stopping:
                table.stop()
            table.tick()
            self._commit()
            self.journal.snapshot_if_due(table.state)

    def _route(self, readings: list[Reading], at: float) -> None:
        for reading in readings:
            if isinstance(reading, Send):
                self._send(reading.data)
            elif not self.outage:
                self.table.receive(reading, at)

    def _obey(self, commands: list[Request], answers: list[Reply | Refusal]) -> None:
        for request in commands:
            answers.append(self._answer(request))
            self._write()  # so that the next command's look-ups see this one's ids
        self._commit()

    def _answer(self, request: Request) -> Reply | Refusal:
        try:
            return request.action(self.table)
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
        if self.journal.db.in_transaction:
            started = time.perf_counter()
            records = self.journal.commit()
            seconds = time.perf_counter() - started
            self._tell(records)
            self.on_commit_time(seconds)

    def _tell(self, records: list[Record]) -> None:
        if not records:
            return
        self.told = records[-1].seq
        for listener in self.listeners:
            try:
                listener(records)
            except Exception:
                log.exception("A listener failed; the table goes on")

    def _attempt(self, work: Callable[[], None]) -> bool:
        """Whatever goes wrong, memory may be ahead of the disk, so the table is thrown away and read back."""
        try:
            work()
        except Exception as error:
            if not self.outage:
                self.outage = _cause_of(error)
                bug = self.outage is faults.INTERNAL_ERROR
                log.error("%s (%s)", self.outage.message, error, exc_info=bug)
            self._retry_at = self._clock.monotonic() + RETRY_SECONDS
            try:
                self._read_back()
            except (sqlite3.Error, JournalError) as failure:
                log.error("The journal cannot be read either: %s", failure)
            return False
        return True

    def _read_back(self) -> None:
        self._readable = False
        self.journal.rollback()
        state = self.journal.load_state()
        if state is None:
            raise JournalError("it is empty")
        self.table, self._readable = self._table_for(state), True
        self._tell(list(self.journal.records_after(self.told)))  # a commit can fail and still reach the disk

    def _rebuild(self) -> None:
        if not self._readable:
            self._read_back()
        self._recover(self.outage)
        self.outage = None

    def _recover(self, cause: DeviceFault | None) -> None:
        self._set_time()
        self.table.recover(self._config.house_rules, cause)
        self._commit()

    def _begin_journal(self) -> TableState:
        house = self._config.house_rules
        state = new_state(house.model_dump())
        event = {
            "type": "journal_created",
            "round": 0,
            "at": timestamp(self._clock.time()),
            "format": FORMAT_VERSION,
            "journal_id": str(uuid.uuid4()),
            "table": self._config.table.id,
            "rules": house.model_dump(),
        }
        state.apply(event)
        self.journal.append(event)
        self.told = self.journal.commit()[-1].seq
        return state

    def _table_for(self, state: TableState) -> AnyTable:
        table = TABLES[state.house.game](state, self.device, self.journal, self._has_room)
        table.now, table.wall = self._clock.monotonic(), self._clock.time()
        return table

    def _set_time(self) -> None:
        self.table.now, self.table.wall = self._clock.monotonic(), self._clock.time()


def _device_for(config: Config) -> Device:
    if wheel := config.wheel:
        return Device("wheel", lambda: wheel.decoder(POCKETS[config.roulette.wheel]), has_heartbeat=True)
    if shoe := config.shoe:
        return Device("shoe", shoe.decoder, has_heartbeat=False)
    raise ValueError("a validated configuration has a device")


def _check_identity(config: Config, state: TableState) -> None:
    for key, value in state.identity.items():
        if getattr(config.table, key) != value:
            raise ConfigError(
                f"table.{key}: the journal in {config.table.state_dir} was begun with {value!r}, "
                "which is fixed for its life. Set it back, or give this table a new table.state_dir."
            )


def _cause_of(error: Exception) -> DeviceFault:
    if not isinstance(error, sqlite3.Error | OSError):
        return faults.INTERNAL_ERROR
    full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return faults.DISK_FULL if full else faults.JOURNAL_FAILED


def _reply(request: Request, answer: Reply | Refusal) -> None:
    if isinstance(answer, Refusal):
        request.answer.set_exception(answer)
    else:
        request.answer.set_result(answer)

"""The thread that sends each commit to the replica. The table never waits for it."""

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

import apsw
from prometheus_client.core import Metric

from controller.adapters.nats.bookmark import BOOKMARK_SECONDS, Bookmark
from controller.adapters.nats.broker import BrokerError
from controller.adapters.nats.replica.claim import ShutOut, claim
from controller.adapters.nats.replica.files import ReplicaFiles
from controller.adapters.nats.replica.messages import Label, batches, in_parts
from controller.adapters.nats.replica.report import ReplicaReport
from controller.adapters.nats.replica.spares import Spares
from controller.adapters.nats.replica.stream import IN_FLIGHT, ReplicaStream, places_in, replica_stream
from controller.adapters.nats.settings import NatsSection
from controller.core import faults
from controller.core.commands.base import Reply
from controller.journal.feed import Feed
from controller.journal.reader import open_reader
from controller.journal.records import Record
from controller.runtime.settings import TableConfig
from controller.runtime.throttle import Throttle
from drivers.errors import UserError
from drivers.readings import DeviceFault

log = logging.getLogger(__name__)

AWAY_AFTER_SECONDS = 3  # that a commit has waited
TIMED_TO_SECONDS = 0.25  # commits this close share one note of their time
CHECK_SECONDS = 1  # while there is nothing to send: a takeover must be noticed then too
RETRY_SECONDS = 0.25
SLOW_RETRY_SECONDS = 10  # for what waiting is unlikely to mend, since each try leaves a claim on the stream
GATHER_SECONDS = 0.05  # in `async`, so that replies get the interpreter first
START_SECONDS, STOP_SECONDS = 6, 3
LOG_SECONDS = 300  # between two complaints during one outage


class ReplicaSender:
    """To the table it is a `Replica`."""

    def __init__(self, section: NatsSection, config: TableConfig) -> None:
        self.is_synchronous = section.replica == "sync"
        self.played_on = False
        self.stored = 0
        self.shut_out: DeviceFault | None = None
        self._section, self._config = section, config
        self._replica_files = ReplicaFiles(config.table.state_dir)
        self._saved = self._bookmark = self._replica_files.bookmark()
        self._saved_at = 0.0
        self._problem: str | None = "it has not been tried yet"
        self._complaints = Throttle(LOG_SECONDS)
        self._shared = 0  # the last record that the machine which took over has too
        self._stopping = False
        self._wake: Callable[[], object] = lambda: None
        self._timing, self._tried = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), name="replica", daemon=True)

    # For the table

    def start(self, journal_id: str, head: int, on_change: Callable[[], None]) -> None:
        """Gives the broker a moment to answer, since a machine that is shut out should touch nothing."""
        self._on_change = on_change
        self._written = Feed(self._config.journal_path, head, self._config.archive_dirs())
        self._spares = Spares(journal_id)
        self._waiting = deque([(head, time.monotonic() - AWAY_AFTER_SECONDS)])  # up to a record, since when
        self._ours = Label(owner=self._replica_files.owner(), journal_id=journal_id, sync=self.is_synchronous)
        if self._bookmark.journal_id == journal_id:
            self.stored = min(self._bookmark.seq, head)
        if self._replica_files.taken_over:
            self.shut_out, self._problem = faults.TAKEN_OVER, "another machine has taken over"
            return
        self._thread.start()
        self._tried.wait(START_SECONDS)

    def take(self, records: list[Record]) -> None:
        self._written.publish(records)
        self._note_waiting()
        self._wake()

    @property
    def is_away(self) -> bool:
        return self._problem is not None or self._lag_seconds() >= AWAY_AFTER_SECONDS

    def stand_down(self) -> None:
        """Lists what the new machine does not have. The table must have written its last record."""
        replica_files = self._replica_files
        if self.shut_out is not faults.TAKEN_OVER or replica_files.taken_over:
            return
        shared = self._shared or self.stored
        try:
            with self._written.reading() as journal:
                replica_files.note_takeover(journal.records_after(shared))
            log.error(
                "%d records never reached the replica. They stay in this journal, and are listed in %s.",
                self._written.head - shared,
                replica_files.unreplicated_path,
            )
        except (OSError, UserError) as error:
            log.error(
                "The records after %d never reached the replica, and cannot be listed: %s", shared, error
            )

    def stop(self) -> None:
        """Gives the last records a moment to leave. Those that do not will go after the next start."""
        self._stopping = True
        if self._thread.is_alive():
            self._wake()
            self._thread.join(STOP_SECONDS)
        self._bookmark.save(self._replica_files.bookmark_path)

    # For people

    def report(self) -> ReplicaReport:
        spare, machine = self._spares.best()
        return ReplicaReport(
            mode="sync" if self.is_synchronous else "async",
            connected=self._problem is None,
            problem=self._problem,
            played_on=self.played_on,
            lag_records=max(0, self._written.head - self.stored),
            lag_seconds=int(self._lag_seconds()),
            spare=spare,
            spare_machine=machine,
        )

    def health(self) -> Reply:
        return {"replica": self.report().model_dump()}

    def collect(self) -> Iterator[Metric]:
        return self.report().gauges()

    def _note_waiting(self) -> None:
        with self._timing:
            self._forget_stored()
            since = time.monotonic()
            if self._waiting and since - self._waiting[-1][1] < TIMED_TO_SECONDS:
                since = self._waiting.pop()[1]
            self._waiting.append((self._written.head, since))

    def _forget_stored(self) -> None:
        while self._waiting and self._waiting[0][0] <= self.stored:
            self._waiting.popleft()

    def _lag_seconds(self) -> float:
        with self._timing:
            self._forget_stored()
            return time.monotonic() - self._waiting[0][1] if self._waiting else 0

    # The thread

    async def _run(self) -> None:
        loop, self._changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has ended
                loop.call_soon_threadsafe(self._changed.set)

        self._wake = wake
        while not (self._stopping or self.shut_out):
            pause = RETRY_SECONDS
            try:
                async with replica_stream(self._section, self._config.table.id, "replica") as stream:
                    await self._serve(stream)
            except ShutOut as verdict:
                log.error("FAULT %s: %s %s", verdict.fault.code, verdict.fault.message, verdict)
                self._shared, self._problem, self.shut_out = verdict.shared, str(verdict), verdict.fault
            except Exception as error:
                self._complain(error)
                pause = pause if isinstance(error, BrokerError) else SLOW_RETRY_SECONDS
            self._on_change()
            self._tried.set()
            for _ in range(round(pause / RETRY_SECONDS)):
                await asyncio.sleep(0 if self._stopping else RETRY_SECONDS)

    async def _serve(self, stream: ReplicaStream) -> None:
        room = await stream.make()
        with closing(open_reader(self._written.path, self._written.archive_dirs)) as journal:
            label = await claim(stream, journal, self._ours, self._bookmark.stream_seq)
        await stream.broker.client.subscribe(stream.spares, cb=self._spares.hear)
        place = term = label.term
        self._note_stored(place, label)
        self._note_waiting()  # the broker may have lost what it once acknowledged
        cursor = self._written.follow(label.seq)

        def waiting_messages() -> Iterator[tuple[Label, bytes]]:
            for batch in batches(cursor):
                yield from in_parts(batch, label, room)

        outgoing = waiting_messages()
        flying: deque[tuple[asyncio.Task[None], int, Label]] = deque()
        try:
            while True:
                stopping = self._stopping  # read first, so that every record from before the stop is seen
                self._changed.clear()
                # An acknowledgement is believed only after all earlier ones, or it may be a stray's.
                while flying and flying[0][0].done():
                    write, stored_at, stored = flying.popleft()
                    write.result()
                    self._note_stored(stored_at, stored)
                # While an older term's stray could take a place, the message behind it would leave a gap.
                while len(flying) < (IN_FLIGHT if place >= term + IN_FLIGHT else 1):
                    if not (message := next(outgoing, None) or next(outgoing := waiting_messages(), None)):
                        break
                    place, label = place + 1, message[0]
                    write = asyncio.create_task(stream.write(place, *message))
                    write.add_done_callback(lambda _: self._changed.set())
                    flying.append((write, place, label))
                if not (flying and self.is_synchronous):
                    self._tried.set()
                if stopping and not flying:
                    return
                await self._wait_for_change(stream, None if flying else place)
        finally:
            for write, _, _ in flying:
                write.cancel()
            await asyncio.gather(*(write for write, _, _ in flying), return_exceptions=True)

    async def _wait_for_change(self, stream: ReplicaStream, idle_at: int | None) -> None:
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                await self._changed.wait()
        except TimeoutError:
            if stream.broker.client.is_closed:
                raise BrokerError("the broker closed the connection") from None
            if idle_at and places_in(await stream.info()).stop != idle_at + 1:
                raise BrokerError(f"{stream.name} does not end where this machine left it") from None
        if not self.is_synchronous and idle_at:
            await asyncio.sleep(GATHER_SECONDS)
        self._keep_bookmark()

    def _note_stored(self, place: int, label: Label) -> None:
        self.stored, self._problem = label.seq, None
        self._on_change()
        self._bookmark = Bookmark(
            journal_id=label.journal_id, seq=label.seq, hash=label.hash, stream_seq=place
        )
        if not self.is_away and self._complaints.reset():
            log.info("The replica has caught up.")

    def _keep_bookmark(self) -> None:
        now = time.monotonic()
        if now >= self._saved_at + BOOKMARK_SECONDS and self._bookmark != self._saved:
            self._saved, self._saved_at = self._bookmark, now
            self._saved.save(self._replica_files.bookmark_path)

    def _complain(self, error: Exception) -> None:
        self._problem = str(error)
        if self._complaints.is_due():
            bug = not isinstance(error, UserError | apsw.Error)
            log.warning("The replica is not being written: %s", error, exc_info=bug)

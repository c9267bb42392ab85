"""The thread that keeps the broker up to date. It looks at the table, and the table never waits for it."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing

import apsw
from prometheus_client.core import GaugeMetricFamily, Metric

from controller.adapters.nats import bookmark
from controller.adapters.nats.bookmark import BOOKMARK_SECONDS, Bookmark
from controller.adapters.nats.broker import Broker, BrokerError, connected
from controller.adapters.nats.messages import Subjects
from controller.adapters.nats.relay import Diverged, Relay
from controller.adapters.nats.replica.sender import ReplicaSender
from controller.adapters.nats.settings import NatsSection
from controller.adapters.nats.status import HEARTBEAT_SECONDS, Status, status_stream
from controller.core.commands.base import Reply
from controller.journal.reader import open_reader
from controller.journal.records import JournalError
from controller.runtime.port import TablePort
from controller.runtime.settings import TableConfig
from controller.runtime.throttle import Throttle
from drivers.errors import UserError

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2  # not woken by a commit, which is just when replies and subscribers need the interpreter
RETRY_SECONDS = 1
LOG_SECONDS = 300  # between two complaints during one outage
STOP_SECONDS = 3


class Publisher:
    def __init__(
        self, section: NatsSection, config: TableConfig, table: TablePort, replica: ReplicaSender | None
    ) -> None:
        self._section, self._table, self._replica = section, table, replica
        self._subjects = Subjects(section, config.table.id)
        self._bookmark_path = config.table.state_dir / bookmark.FILE_NAME
        self._journal = open_reader(config.journal_path, config.archive_dirs())
        self._saved = Bookmark.load(self._bookmark_path)
        self._relay = Relay(
            section, self._subjects, self._journal, table.follow, table.view()["journal_id"], self._saved
        )
        self._connected = self._diverged = self._stopping = False
        self._awaited = (table.follow().seq, time.monotonic())  # a record, and since when it has been there
        self._saved_at = time.monotonic()
        self._complaints = Throttle(LOG_SECONDS)
        self._shown: tuple[Reply, bool, bool] | None = None
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), name="floor", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Gives the last records a moment to leave. Those that do not will go after the next start."""
        self._stopping = True
        self._thread.join(STOP_SECONDS)
        self._relay.bookmark.save(self._bookmark_path)

    @property
    def lag_records(self) -> int:
        return self._table.follow(self._relay.published).lag

    @property
    def _sendable(self) -> int:
        """The floor never runs ahead of the replica, or it would contradict a machine that takes over."""
        lag = self.lag_records
        return max(0, min(lag, self._replica.stored - self._relay.published)) if self._replica else lag

    @property
    def _shut_out(self) -> bool:
        return self._replica is not None and self._replica.shut_out is not None

    def collect(self) -> Iterator[Metric]:
        lag = self.lag_records
        waited = int(time.monotonic() - self._awaited[1]) if lag else 0
        for name, meaning, value in (
            ("connected", "1 while the broker answers.", self._connected),
            ("diverged", "1 if the stream holds records that this journal does not.", self._diverged),
            ("lag_records", "Records that the stream does not have yet.", lag),
            ("lag_seconds", "How long unsent records have been waiting.", waited),
        ):
            yield GaugeMetricFamily(f"tableside_floor_{name}", meaning, value)

    async def _run(self) -> None:
        with closing(self._journal):
            while not (self._stopping or self._shut_out):
                try:
                    async with connected(self._section, f"tableside {self._subjects.table_id}") as broker:
                        await self._serve(broker)
                except Exception as error:
                    self._connected = False
                    self._complain(error)
                    for _ in range(round(RETRY_SECONDS / POLL_SECONDS)):
                        await self._pause()

    async def _serve(self, broker: Broker) -> None:
        await broker.stream(status_stream(self._subjects, self._section.replicas))
        check_at, can_publish = 0.0, False
        while not self._shut_out:
            stopping = self._stopping  # read first, so that every record from before the stop is seen
            if broker.client.is_closed:
                raise BrokerError("the broker closed the connection")
            try:
                if time.monotonic() >= check_at:  # also while idle: a stream can be deleted, or lose its end
                    check_at, self._shown, can_publish = time.monotonic() + HEARTBEAT_SECONDS, None, False
                    await self._relay.locate(broker)
                    self._diverged, can_publish = False, True
                await self._show(broker)  # first, so that a stream which is full does not hide the table
                self._connected = True
                if can_publish and self._sendable:
                    await self._relay.publish(broker, self._sendable)
                    self._keep_time()
            except (Diverged, JournalError, apsw.Error) as error:
                self._diverged, can_publish = isinstance(error, Diverged), False
                self._complain(error)
            if can_publish and self._sendable:
                continue
            if stopping:
                await self._show(broker, stopped=True)
                return
            if can_publish and self._complaints.reset():
                log.info("The floor's stream has caught up.")
            await self._pause()

    async def _show(self, broker: Broker, stopped: bool = False) -> None:
        view: Reply = self._table.view()
        alive = not self._table.status().hung
        fields = {key: view[key] for key in Status.model_fields if key in view}
        if (fields, alive, stopped) == self._shown:
            return
        service = "stopped" if stopped else "running" if alive else "hung"
        replica = self._replica.report() if self._replica else None
        status = Status.model_validate(
            fields | {"service": service, "lag_records": self.lag_records, "replica": replica}
        )
        await broker.jetstream.publish(self._subjects.status, status.model_dump_json().encode())
        self._shown = fields, alive, stopped

    async def _pause(self) -> None:
        self._keep_time()
        if not self._stopping:
            await asyncio.sleep(POLL_SECONDS)

    def _keep_time(self) -> None:
        now = time.monotonic()
        if self._relay.published >= self._awaited[0]:
            self._awaited = self._table.follow().seq, now
        if now >= self._saved_at + BOOKMARK_SECONDS and self._relay.bookmark != self._saved:
            self._saved, self._saved_at = self._relay.bookmark, now
            self._saved.save(self._bookmark_path)

    def _complain(self, error: Exception) -> None:
        if self._complaints.is_due():
            bug = not isinstance(error, UserError | apsw.Error)
            log.warning("The floor is not being told, and play goes on: %s", error, exc_info=bug)

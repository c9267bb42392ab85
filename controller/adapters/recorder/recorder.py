"""Takes traffic from the table loop without waiting, and writes it on a thread of its own."""

import logging
import secrets
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from controller.adapters.recorder.ring import Ring
from controller.adapters.recorder.settings import RecorderSection
from controller.adapters.recorder.setup import Setup
from controller.runtime.settings import TableConfig
from drivers.links.capture import Entry, Event, Traffic, entry_line, header_line
from drivers.links.link import Connected, Disconnected, LinkEvent, Received
from drivers.worker import Worker

MAX_WAITING = 10_000
WRITE_EVERY_SECONDS = 0.2

log = logging.getLogger(__name__)


def captures_folder(config: TableConfig) -> Path:
    return config.table.state_dir / "captures"


class FlightRecorder(Worker):
    """What it cannot keep it drops and counts, and the capture says where. `max_bytes` 0 turns it off."""

    def __init__(
        self,
        folder: Path,
        driver: str,
        max_bytes: int,
        header: Mapping[str, Any] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__("recorder")
        self._ring = Ring(folder, max_bytes)
        self._driver = driver
        self._enabled = max_bytes > 0
        # Files of one run share a clock, and join up.
        self._header = {**(header or {}), "run": secrets.token_hex(8)}
        self._clock = clock
        self._origin: float | None = None
        self._latest = 0.0
        self._waiting: deque[Entry] = deque()
        self._unqueued = self._unwritten = 0  # each is counted by one thread
        self._queue_gap = self._disk_gap = False

    @classmethod
    def for_table(
        cls, config: TableConfig, section: RecorderSection, clock: Callable[[], float] = time.monotonic
    ) -> Self:
        header = {"table": config.table.id, **Setup.of(config).as_header()}
        header["discard_seconds"] = config.device.discard_seconds
        max_bytes = section.max_mb * 1_000_000
        return cls(captures_folder(config), config.device.driver, max_bytes, header, clock)

    @property
    def dropped(self) -> int:
        return self._unqueued + self._unwritten

    def record(self, event: LinkEvent) -> None:
        match event:
            case Received():
                self._queue(Traffic(event.at, "rx", event.data))
            case Connected():
                self._queue(Event(self._clock(), "connected"))
            case Disconnected(error):
                details = {"code": error.code, "message": error.message}
                self._queue(Event(self._clock(), "disconnected", details))

    def discarded(self, received: Received) -> None:
        """Keeps input that the table did not believe, as an event, so that no replay takes it for a read."""
        self._queue(Event(received.at, "discarded", {"data": received.data.hex()}))

    def sent(self, data: bytes, at: float) -> None:
        self._queue(Traffic(at, "tx", data))

    def mark(self, round: int, what: str, at: float) -> None:
        """Notes that a round has "opened" or "ended"."""
        self._queue(Event(at, what, {"round": round}))
        self.woken.set()

    def configured(self, rules: Mapping[str, Any], at: float) -> None:
        """A replay judges by the rules in a file's header, so a change of those begins a new file."""
        in_header = {
            section: {key: rules[section][key] for key in self._header[section]}
            for section in rules.keys() & self._header.keys()
        }
        if in_header:
            self._queue(Event(at, "configured", in_header))

    def _queue(self, entry: Entry) -> None:
        if not self._enabled:
            return
        if len(self._waiting) >= MAX_WAITING:
            self._unqueued += 1
            self._queue_gap = True
            return
        if self._queue_gap:
            self._waiting.append(Event(entry.t, "dropped"))
            self._queue_gap = False
        self._waiting.append(entry)

    def run(self) -> None:
        while self._enabled and (not self.stopping.is_set() or self._waiting):
            if not self.stopping.is_set():
                self.woken.wait(WRITE_EVERY_SECONDS)
                self.woken.clear()
            self._write_waiting()
        self._ring.close()

    def _write_waiting(self) -> None:
        batch = deque(self._waiting.popleft() for _ in range(len(self._waiting)))
        try:
            while batch:
                self._write(batch[0])
                batch.popleft()
        except OSError as error:
            if not self._disk_gap:
                log.warning("The flight recorder cannot write: %s. Play goes on without it.", error)
            self._unwritten += len(batch)
            self._disk_gap = True

    def _write(self, entry: Entry) -> None:
        if self._origin is None:
            self._origin = self._latest = entry.t
        if isinstance(entry, Event) and entry.name == "configured":
            self._header = {**self._header, **entry.details}
            self._ring.close()
            return
        # A read is timed by the reader's thread, and can reach the loop after a later mark.
        self._latest = max(self._latest, entry.t)
        lines = entry_line(replace(entry, t=self._latest), self._origin)
        if self._disk_gap:
            lines = entry_line(Event(self._latest, "dropped"), self._origin) + lines
        if self._ring.has_room(len(lines)):
            self._ring.write(lines.encode())
        else:
            started = datetime.now(UTC) - timedelta(seconds=self._clock() - self._origin)
            header = {**self._header, "started": started.isoformat(timespec="milliseconds")}
            self._ring.begin_file((header_line(self._driver, header) + lines).encode())
        if self._disk_gap:
            log.info("The flight recorder is writing again.")
            self._disk_gap = False

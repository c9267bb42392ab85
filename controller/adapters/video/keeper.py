"""Copies the clips that the journal says are due to the table's disk, and deletes those that have expired.

The journal is the queue: a clip stays due, through any restart or takeover, until a record says how it ended.
"""

import asyncio
import hashlib
import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, aclosing, closing, suppress
from pathlib import Path

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from controller.adapters.video.clips import ClipSource
from controller.adapters.video.mediamtx import Recordings
from controller.adapters.video.settings import VideoSection
from controller.core.actors import SUPERVISOR, Actor
from controller.core.clock import DAY, settled_time
from controller.core.commands.base import Command, Reply
from controller.core.commands.queries import Query
from controller.core.events import ClipKept, ClipMissing, ClipPart, timestamp
from controller.core.refusal import Refusal
from controller.core.round.table import AnyTable
from controller.journal import clips
from controller.journal.clips import FoundPart
from controller.journal.reader import JournalReader, open_reader
from controller.runtime.port import TablePort, ask
from controller.runtime.settings import TableConfig
from drivers.safe_files import SCRATCH_FILES, move_into_place, scratch_file
from drivers.worker import Worker

log = logging.getLogger(__name__)

POLL_SECONDS = 1
RETRY_SECONDS = 5
LAG_SECONDS = 1.5  # until the media server has written a moment to its disk
SWEEP_SECONDS = 3600
SPARE_MB = 500  # clips leave this much of the disk free, beyond table.min_free_mb
MEGABYTE = 2**20
NO_ROOM = "There is no room for it. Raise video.keep_mb, or free some of the disk."

_KEEPER = Actor("clip keeper", SUPERVISOR)


class _Record(Command):
    event: ClipKept | ClipMissing

    def run(self, table: AnyTable, by: Actor) -> Reply:
        table.emit(self.event)
        return {}


class _ReadToday(Query):
    def run(self, table: AnyTable, by: Actor) -> Reply:
        return {"today": settled_time(table.state.clock)[:10]}


class _MustWait(Exception):
    """The clip stays due."""


class ClipKeeper(Worker):
    """A Prometheus collector too."""

    def __init__(self, section: VideoSection, config: TableConfig, table: TablePort) -> None:
        super().__init__("clip keeper")
        self._section, self._config, self._table = section, config, table
        self._folder = config.table.state_dir / clips.FOLDER
        self._source = ClipSource(section, config.table.state_dir)
        self._waiting = self._missing = self._bytes = 0
        self._too_little: dict[int, int] = {}  # by round, the room in which its clip did not fit
        self._said: dict[int, str] = {}  # by round, why its clip waits
        self._next_sweep = 0.0

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("tableside_clips_waiting", "Clips that are still to be kept.", self._waiting)
        yield GaugeMetricFamily("tableside_clips_bytes", "The size of all kept clips.", self._bytes)
        yield CounterMetricFamily(
            "tableside_clips_missing", "Rounds that needed a clip, and had no recording.", self._missing
        )

    def run(self) -> None:
        with asyncio.Runner() as runner:
            while not self.stopping.is_set():
                try:
                    with closing(open_reader(self._config.journal_path)) as journal:
                        while not self.stopping.wait(RETRY_SECONDS if self._said else POLL_SECONDS):
                            runner.run(self._keep_all(journal))
                except Exception:
                    log.exception("Clips could not be kept, and will be tried again. The table goes on")
                    self.stopping.wait(60)

    async def _keep_all(self, journal: JournalReader) -> None:
        due = clips.rounds_due(journal)
        self._waiting = len(due)
        self._said = {number: why for number, why in self._said.items() if number in due}
        if time.monotonic() >= self._next_sweep:
            with suppress(Refusal):  # the table cannot answer now
                self._delete_expired()
        for number in due:
            if self.stopping.is_set():
                return
            try:
                await self._keep(journal, number)
                self._said.pop(number, None)
            except (Refusal, OSError, _MustWait) as error:
                if self._said.get(number) != str(error):
                    log.warning("The clip of round %d is not kept yet. %s", number, error)
                self._said[number] = str(error)

    async def _keep(self, journal: JournalReader, number: int) -> None:
        now = time.time()
        footage = clips.footage_of(journal, number, now)
        if footage.wanted and now < footage.wanted[-1].end + LAG_SECONDS:
            return
        room = self._room()
        if room <= self._too_little.get(number, -MEGABYTE) + MEGABYTE:
            raise _MustWait(NO_ROOM)
        if not (found := await self._source.parts(footage)):
            # A wrong address has nothing either, and must not end the wait for good.
            if not (await Recordings(self._section).status()).is_recording:
                raise _MustWait("The media server has nothing of it, and is not recording.")
            ask(self._table, _Record(ClipMissing(of_round=number)), _KEEPER)
            self._missing += 1
            return
        until = timestamp(now + self._section.keep_days * DAY)[:10]
        if not (parts := await self._copy(found, number, until, room)):
            self._too_little[number] = room
            raise _MustWait(NO_ROOM)
        self._too_little.pop(number, None)
        self._measure()
        ask(self._table, _Record(ClipKept(of_round=number, keep_until=until, parts=parts)), _KEEPER)

    async def _copy(self, found: list[FoundPart], number: int, until: str, room: int) -> list[ClipPart]:
        """No part gets its name until all have arrived. Returns none if they do not fit."""
        parts: dict[Path, ClipPart] = {}
        with ExitStack() as scratches:
            for part in found:
                scratch, digest = scratches.enter_context(scratch_file(self._folder)), hashlib.sha256()
                with scratch.open("wb") as file:
                    async with aclosing(self._source.read(part)) as chunks:
                        async for chunk in chunks:
                            if (room := room - len(chunk)) < 0:
                                return []
                            file.write(chunk)
                            digest.update(chunk)
                parts[scratch] = ClipPart(
                    **part.times(),
                    sha256=digest.hexdigest(),
                    file=clips.file_name(number, until, digest.hexdigest()),
                )
            for scratch, copied in parts.items():
                move_into_place(scratch, self._folder / copied["file"])
        return list(parts.values())

    def _measure(self) -> None:
        self._folder.mkdir(exist_ok=True)
        self._bytes = sum(file.stat().st_size for file in self._folder.iterdir() if clips.last_day_of(file))

    def _room(self) -> int:
        self._measure()
        spare = shutil.disk_usage(self._folder).free - (self._config.table.min_free_mb + SPARE_MB) * MEGABYTE
        return min(spare, self._section.keep_mb * MEGABYTE - self._bytes)

    def _delete_expired(self) -> None:
        today = min(ask(self._table, _ReadToday(), _KEEPER)["today"], timestamp(time.time())[:10])
        for file in self._folder.glob("*"):
            if file.match(SCRATCH_FILES) or (clips.last_day_of(file) or today) < today:
                file.unlink()
                log.info("Deleted %s.", file)
        self._measure()
        self._next_sweep = time.monotonic() + SWEEP_SECONDS

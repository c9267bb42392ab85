"""The warm spare: it follows the replica until it is stopped, or a takeover wants its folder."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from controller.adapters.nats.broker import BrokerError
from controller.adapters.nats.replica.files import ReplicaFiles, machine_name
from controller.adapters.nats.replica.messages import ReplicaError
from controller.adapters.nats.replica.spares import Heartbeat
from controller.adapters.nats.replica.stream import ReplicaStream, places_in, replica_stream
from controller.adapters.nats.settings import NatsSection
from controller.config.model import Config
from controller.journal.lock import TableIsRunning, lock_state_dir
from controller.runtime.throttle import Throttle
from controller.tools.spare.follower import ReplicaFollower, check_no_journal, following

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
LEVEL_SECONDS = 3  # a spare whose last reading took less than this is about as little behind
HAND_OVER_SECONDS = 15
WATCH_SECONDS = 0.05
LOG_SECONDS = 60
_WANTED = "takeover-wanted"


def follow(config: Config, section: NatsSection, backup: Path | None, stopped: Callable[[], bool]) -> None:
    check_no_journal(config)
    wanted, throttle = config.table.state_dir / _WANTED, Throttle(LOG_SECONDS)

    def log_progress(task: str, done: int, total: int) -> None:
        if done < total and throttle.is_due():
            log.info("%s", f"{task}: record {done:,} of {total:,}")

    with lock_state_dir(config.table.state_dir):
        wanted.unlink(missing_ok=True)
        with following(config, backup, log_progress) as follower:
            spare = _Spare(section, config.table.id, follower)
            asyncio.run(spare.run(until=lambda: stopped() or wanted.exists()))


@contextmanager
def folder_from_spare(state_dir: Path) -> Iterator[None]:
    """Holds the state folder. A spare that has it is asked to stop."""
    wanted, give_up = state_dir / _WANTED, time.monotonic() + HAND_OVER_SECONDS
    with ExitStack() as held:
        while True:
            try:
                held.enter_context(lock_state_dir(state_dir))
                break
            except TableIsRunning:
                if time.monotonic() > give_up or not ReplicaFiles(state_dir).copy_path.exists():
                    raise
                wanted.touch()
                time.sleep(WATCH_SECONDS)
        wanted.unlink(missing_ok=True)
        yield


async def _end(task: asyncio.Task[None]) -> None:
    """nats-py can swallow a cancellation, so one is not enough."""
    while task.cancel():
        await asyncio.wait([task], timeout=WATCH_SECONDS)
    if not task.cancelled():
        task.exception()  # what its connection's end has raised is of no interest


class _Spare:
    def __init__(self, section: NatsSection, table_id: str, follower: ReplicaFollower) -> None:
        self._section, self._table_id, self._follower = section, table_id, follower
        self._level, self._read_at = False, 0.0
        self._complaints = Throttle(LOG_SECONDS)

    async def run(self, until: Callable[[], bool]) -> None:
        work = asyncio.create_task(self._keep_following())
        while not (work.done() or until()):
            await asyncio.sleep(WATCH_SECONDS)
        if work.done():
            work.result()
        await _end(work)

    async def _keep_following(self) -> None:
        while True:
            try:
                async with replica_stream(self._section, self._table_id, "spare") as stream:
                    await self._follow(stream)
            except (BrokerError, ReplicaError) as error:
                self._level = False
                if self._complaints.is_due():
                    log.warning("The replica cannot be followed now: %s", error)
                await asyncio.sleep(POLL_SECONDS)

    async def _follow(self, stream: ReplicaStream) -> None:
        beating = asyncio.create_task(self._beat(stream))
        read, whole = None, False
        try:
            while True:
                began, places = time.monotonic(), places_in(await stream.info())
                if places != read:
                    whole = self._follower.is_whole(await self._follower.catch_up(stream, places))
                level, read = whole and time.monotonic() - began < LEVEL_SECONDS, places
                if level and not self._level:
                    log.info("The spare has caught up, at record %d.", self._follower.copy.head()[0])
                self._level, self._read_at = level, time.monotonic()
                await asyncio.sleep(POLL_SECONDS)
        finally:
            await _end(beating)

    async def _beat(self, stream: ReplicaStream) -> None:
        while True:
            state = self._follower.copy.state
            level = self._level and time.monotonic() - self._read_at < LEVEL_SECONDS
            beat = Heartbeat(machine_name(), state.journal_id if state else "", level)
            await stream.broker.client.publish(stream.spares, msgspec.json.encode(beat))
            await asyncio.sleep(POLL_SECONDS)

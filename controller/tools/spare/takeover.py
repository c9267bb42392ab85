"""Makes this state folder the table's, from the replica, and shuts the old machine out."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from controller.adapters.nats.bookmark import Bookmark
from controller.adapters.nats.broker import BrokerError
from controller.adapters.nats.replica.files import ReplicaFiles
from controller.adapters.nats.replica.messages import Label, ReplicaError
from controller.adapters.nats.replica.stream import ReplicaStream, SequenceConflict, places_in, replica_stream
from controller.adapters.nats.settings import NatsSection
from controller.config.model import Config
from controller.core.events import TakenOver, timestamp
from controller.core.round.state import AnyState
from controller.journal.reader import Progress
from controller.tools.data.files import chown_like_state_dir
from controller.tools.spare.follower import ReplicaFollower, check_no_journal, following
from controller.tools.spare.warm import folder_from_spare
from drivers.safe_files import (
    move_into_place,
)

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 30  # with no progress. A broker needs some to choose a new leader
RETRY_SECONDS = 0.25

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Request:
    by: str
    reason: str | None = None
    backup: Path | None = None
    overrule: bool = False


@dataclass(frozen=True)
class TakeoverResult:
    state: AnyState
    head: tuple[int, str]  # of what the replica held
    previous: str
    waited: bool  # the old machine published nothing before the replica had it


def take_over(config: Config, section: NatsSection, request: Request, progress: Progress) -> TakeoverResult:
    """Takes the table over. The journal appears only in the last step, so a broken run can be repeated."""
    state_dir = config.table.state_dir
    check_no_journal(config)
    with folder_from_spare(state_dir), _chown_afterwards(state_dir):
        check_no_journal(config)  # another takeover may have had the folder meanwhile
        replica_files = ReplicaFiles(state_dir)
        with following(config, request.backup, progress) as follower:
            taken, place = asyncio.run(
                _Takeover(config, section, request, follower, replica_files.owner()).run()
            )
            follower.copy.empty_log()
        Bookmark(stream_seq=place).save(replica_files.bookmark_path)
        move_into_place(replica_files.copy_path, config.journal_path)
    return taken


@contextmanager
def _chown_afterwards(state_dir: Path) -> Iterator[None]:
    try:
        yield
    finally:
        for path in state_dir.iterdir():
            chown_like_state_dir(path, state_dir)


class _Takeover:
    def __init__(
        self, config: Config, section: NatsSection, request: Request, follower: ReplicaFollower, owner: str
    ) -> None:
        self._config, self._section, self._request = config, section, request
        self._follower, self._owner = follower, owner

    async def run(self) -> tuple[TakeoverResult, int]:
        """The old machine is disturbed only once nearly all of the replica is here, and has verified."""
        last_takeover = await self._with_retries(self._look_for_rivals)
        await self._with_retries(self._read_all)
        place = await self._with_retries(lambda stream: self._claim(stream, last_takeover))
        before = await self._with_retries(lambda stream: self._read_rest(stream, place))
        copy, state = self._follower.copy, self._checked_state(before)
        taken = TakeoverResult(state, copy.head(), before.owner, before.sync and not state.played_on)
        copy.append(
            TakenOver(
                round=state.round,
                at=timestamp(time.time()),
                machine=self._owner,
                previous=before.owner,
                by=self._request.by,
                reason=self._request.reason,
                tokens_ended=not taken.waited,
            )
        )
        copy.commit()
        return taken, place

    async def _with_retries(self, step: Callable[[ReplicaStream], Awaitable[Outcome]]) -> Outcome:
        reached, give_up = None, 0.0
        while True:
            try:
                async with replica_stream(self._section, self._config.table.id, "takeover") as stream:
                    return await step(stream)
            except BrokerError as error:
                if reached != self._follower.copy.head():
                    reached, give_up = self._follower.copy.head(), time.monotonic() + PATIENCE_SECONDS
                    log.warning("Trying again for up to %d s: %s", PATIENCE_SECONDS, error)
                if time.monotonic() > give_up:
                    raise BrokerError(f"{error}. Run the takeover again once the broker answers.") from None
                await asyncio.sleep(RETRY_SECONDS)

    async def _look_for_rivals(self, stream: ReplicaStream) -> int:
        """Returns the place of the last takeover."""
        end = await stream.end(places_in(await stream.info()))
        if end and end.kind == "takeover" and end.owner != self._owner and not self._request.overrule:
            raise ReplicaError(
                f"{end.owner} has taken this table over, and has not started it yet. "
                "Start it there. If that machine is lost too, run this again with --overrule."
            )
        if end and end.kind == "takeover":
            return end.term
        last = await stream.takeover()
        if last and end and last.place > end.term:
            raise _lost_to(last.label)
        return last.place if last else 0

    async def _read_all(self, stream: ReplicaStream) -> None:
        self._checked_state(await self._follower.catch_up(stream, places_in(await stream.info())))

    async def _claim(self, stream: ReplicaStream, last_takeover: int) -> int:
        try:
            return await stream.take_over(self._owner, last_takeover)
        except SequenceConflict:
            winner = await stream.takeover()
            if winner is None or winner.place <= last_takeover:
                raise
            if winner.label.owner != self._owner:  # or it was this one, and its acknowledgement was lost
                raise _lost_to(winner.label) from None
            return winner.place

    async def _read_rest(self, stream: ReplicaStream, place: int) -> Label:
        """Reads what was stored before the claim. No later record has been acknowledged to anybody."""
        before = await self._follower.catch_up(stream, range(places_in(await stream.info()).start, place))
        winner = await stream.takeover()
        if winner and winner.place > place and winner.label.owner != self._owner:
            raise _lost_to(winner.label)
        return before

    def _checked_state(self, end: Label) -> AnyState:
        state = self._follower.copy.state
        if state is None or not self._follower.is_whole(end):
            raise ReplicaError(
                f"the replica has only {end.seq} of the {end.whole_at} records that the journal had when it "
                "began to send them. Let the table finish. If it is dead, restore its latest backup."
            )
        for key, value in state.identity.items():
            if (configured := getattr(self._config.table, key)) != value:
                raise ReplicaError(
                    f"the replica's table.{key} is {value!r}, and this file says {configured!r}."
                )
        return state


def _lost_to(winner: Label) -> ReplicaError:
    return ReplicaError(f"{winner.owner} took the table over at the same time, and has won. Start it there.")

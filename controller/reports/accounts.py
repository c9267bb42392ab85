"""Replays the money of a journal from just before a given time, and says when each record counts."""

import math
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from heapq import merge
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from controller.core import clock, events
from controller.core.events import Event, JournalCreated, StoredRules, timestamp
from controller.core.game import Game
from controller.core.round.state import TableState
from controller.journal import daily_snapshots
from controller.journal.daily_snapshots import DailySnapshot
from controller.journal.reader import JournalReader, Progress, no_progress
from controller.journal.records import BadRecord, Record
from controller.journal.writer import REPLAY_ERRORS
from controller.reports.days import GamingDays

RECORDS_A_PAGE = 200  # so that no read stays open long enough to hold up a checkpoint
PROGRESS_EVERY = 50  # pages

Stage = Literal["closed", "fault", "between_rounds", "betting", "playing"]
_STAGE_AFTER: dict[type[Event], Stage] = {
    events.TableOpened: "between_rounds",
    events.RoundOpened: "betting",
    events.BetsClosed: "playing",
    events.RoundSettled: "between_rounds",
    events.RoundVoid: "between_rounds",
    events.FaultRaised: "fault",
    events.Resumed: "between_rounds",
    events.TableClosed: "closed",
}


class Accounts(TableState[Any]):
    """The part of a table's state that every game shares. It moves money by the table's own code."""

    SNAPSHOT_FIELDS = daily_snapshots.SNAPSHOT_FIELDS

    def __init__(self, game: Game, rules: StoredRules, phase: Any = "closed") -> None:
        super().__init__(game.read_rules, game.procedure, rules, phase)
        self.stage: Stage = phase if phase in ("closed", "fault", "betting") else "between_rounds"

    def apply(self, event: Event) -> None:
        self.stage = _STAGE_AFTER.get(type(event), self.stage)
        self._move_money(event)
        if not isinstance(event, events.DecisionsOpened):  # only the game knows what is on offer
            self._follow_play(event)
        clock.advance(self.clock, event)


class Replay:
    """Iterating gives each record, with the time at which it counts, before that is applied to `accounts`.

    It ends early at records that wait for the clock to catch up. `core/clock.py` has the rule.
    """

    def __init__(
        self,
        journal: JournalReader,
        days: GamingDays,
        since: float,
        taken_back: list[clock.Leap],
        progress: Progress = no_progress,
    ) -> None:
        """`taken_back` is from the journal's clock after its last record."""
        self._journal, self._progress = journal, progress
        self._day_at = lru_cache(maxsize=4)(days.day_at)
        self._head = journal.head()[0]
        self._taken_back = taken_back
        self._next_good = (0, 0.0)  # the number and the time of a record that was found by reading ahead
        self.seq, self.hash, self.accounts = self._start_before(timestamp(since))
        shown = self.accounts.clock
        self.time = self._own_time(shown) or self._next_good_time(self.seq, shown)  # of the last one applied

    @property
    def looked_ahead_to(self) -> int:
        """The furthest record whose time was needed early. It may be one that is not written yet."""
        return self._next_good[0]

    def __iter__(self) -> Iterator[tuple[float, Event]]:
        accounts, ahead = self.accounts, deepcopy(self.accounts.clock)
        for record in _records_between(self._journal, self.seq, self._head, self._progress):
            try:
                clock.advance(ahead, record.event)
                time = max(self.time, self._time_of(record, ahead))
                if time == math.inf:
                    return
                yield time, record.event
                accounts.apply(record.event)
            except REPLAY_ERRORS as error:
                raise BadRecord(record.seq, f"cannot be applied: {error}") from None
            self.seq, self.hash, self.time = record.seq, record.hash, time

    def _time_of(self, record: Record, shown: clock.JournalClock) -> float:
        """`shown` is the journal's clock after the record."""
        if not isinstance(record.event, clock.SINGLE_BETS):
            return self._own_time(shown) or self._next_good_time(record.seq, shown)
        # A bet does not move the journal's clock, so on a new day the next record that does is its limit.
        at = record.event.at
        own = self._own_time(shown | {"last": at, "latest": max(at, shown["latest"])})
        if own and self._on_one_day(own, clock.seconds_of(shown["latest"])):
            return own
        return min(own or math.inf, self._next_good_time(record.seq, shown))

    def _on_one_day(self, one: float, other: float) -> bool:
        return self._day_at(one // 60 * 60) == self._day_at(other // 60 * 60)  # a day starts on the minute

    def _own_time(self, shown: clock.JournalClock) -> float | None:
        """When the last record counts, or None if its stamp is wrong."""
        if self._taken_back and any(leap in self._taken_back for leap in shown["leaps"]):
            return None
        latest = clock.seconds_of(shown["latest"])
        is_good = shown["last"] == shown["latest"] or self._on_one_day(
            clock.seconds_of(shown["last"]), latest
        )
        return latest if is_good else None

    def _next_good_time(self, seq: int, shown: clock.JournalClock) -> float:
        """The time of the first later record whose stamp is good, or infinity if there is none yet."""
        if self._next_good[0] <= seq:
            self._next_good, ahead = (self._head + 1, math.inf), deepcopy(shown)
            for record in _records_between(self._journal, seq, self._head):
                clock.advance(ahead, record.event)
                if not isinstance(record.event, clock.SINGLE_BETS) and (time := self._own_time(ahead)):
                    self._next_good = record.seq, time
                    break
        return self._next_good[1]

    def _start_before(self, stamp: str) -> tuple[int, str, Accounts]:
        game = self._journal.game
        for start in _starts(self._journal, stamp[:10]):
            shown = start.state["clock"]
            if shown["latest"] < stamp and self._own_time(shown):
                accounts = Accounts(game, start.state["rules"], start.state["phase"])
                accounts.restore(start.state)
                return start.seq, start.hash, accounts
        (first,) = self._journal.records_after(0, 1)
        if not isinstance(first.event, JournalCreated):
            raise BadRecord(1, "does not begin a journal")
        accounts = Accounts(game, first.event.rules)
        accounts.apply(first.event)
        return 1, first.hash, accounts


def clock_of(journal: JournalReader) -> clock.JournalClock:
    """The journal's clock after its last record."""
    newest = next(_starts(journal), None)
    shown: clock.JournalClock = newest.state["clock"] if newest else clock.new_clock()
    for record in _records_between(journal, newest.seq if newest else 0, journal.head()[0]):
        clock.advance(shown, record.event)
    return shown


def _starts(journal: JournalReader, last_day: str = "9999") -> Iterator[DailySnapshot]:
    """Places from which to replay, newest first. Starting where an archive ends spares its file."""
    archives = journal.archives
    ends = {each.last_seq: each for each in archives.all()}
    kept = daily_snapshots.backwards(journal.db, last_day)
    places = (DailySnapshot(seq, ends[seq].last_hash, {}) for seq in reversed(ends))
    for start in merge(places, kept, key=attrgetter("seq"), reverse=True):
        if not start.state:
            yield start._replace(state=daily_snapshots.account_fields(archives.state_after(ends[start.seq])))
        elif journal.hash_at(start.seq) == start.hash:
            yield start


def _records_between(
    journal: JournalReader, seq: int, until: int, progress: Progress = no_progress
) -> Iterator[Record]:
    for page, after in enumerate(range(seq, until, RECORDS_A_PAGE), 1):
        yield from list(journal.records_after(after, min(RECORDS_A_PAGE, until - after)))
        if not page % PROGRESS_EVERY:
            progress("Reading records", after, until)


class Place(NamedTuple):
    """How far a journal had got by some time."""

    seq: int
    rounds_ended: int


def place_at(journal: JournalReader, days: GamingDays, seconds: float) -> Place:
    replay = Replay(journal, days, seconds, clock_of(journal)["taken_back"])
    if replay.time >= seconds:  # the journal had not begun
        return Place(0, 0)
    next((time for time, _ in replay if time >= seconds), None)
    accounts = replay.accounts
    return Place(replay.seq, accounts.round - (accounts.stage in ("betting", "playing")))


def takings_at(journal: JournalReader, days: GamingDays, seconds: float) -> int:
    replay = Replay(journal, days, seconds, clock_of(journal)["taken_back"])
    next((time for time, _ in replay if time >= seconds), None)
    return replay.accounts.ledger.takings

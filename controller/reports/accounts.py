"""Replays the money of a journal from just before a given time, and says when each record counts."""

from collections.abc import Iterator
from copy import deepcopy
from heapq import merge
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from controller.core import clock, events
from controller.core.events import Event, JournalCreated, StoredRules, timestamp
from controller.core.game import Game
from controller.core.state import TableState
from controller.journal import daybreaks
from controller.journal.daybreaks import Daybreak
from controller.journal.reader import JournalReader, Progress, quietly
from controller.journal.records import BadRecord, Record
from controller.journal.writer import NONSENSE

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

    LASTING = daybreaks.LASTING

    def __init__(self, game: Game, rules: StoredRules, phase: Any = "closed") -> None:
        super().__init__(game.read_rules, game.steps, rules, phase)
        self.stage: Stage = phase if phase in ("closed", "fault", "betting") else "between_rounds"

    def apply(self, event: Event) -> None:
        self.stage = _STAGE_AFTER.get(type(event), self.stage)
        self._move_money(event)
        if not isinstance(event, events.DecisionsOpened):  # only the game knows what is on offer
            self._follow_play(event)
        clock.advance(self.clock, event.at)


class Replay:
    """Iterating gives each record, with its time, before that is applied to `accounts`."""

    def __init__(self, journal: JournalReader, since: float, progress: Progress = quietly) -> None:
        self._journal, self._progress = journal, progress
        self._head = journal.head()[0]
        self._disowned = self._disowned_leaps()
        self.seq, self.hash, self.accounts = self._start_before(timestamp(since))
        self.time = clock.seconds_of(self.accounts.clock["latest"])  # of the last record applied

    def __iter__(self) -> Iterator[tuple[float, Event]]:
        accounts, ahead = self.accounts, deepcopy(self.accounts.clock)
        for record in self._records_after(self.seq):
            try:
                clock.advance(ahead, record.event.at)
                time = self.time if self._is_disowned(ahead) else clock.seconds_of(ahead["latest"])
                yield time, record.event
                accounts.apply(record.event)
            except NONSENSE as error:
                raise BadRecord(record.seq, f"cannot be applied: {error}") from None
            self.seq, self.hash, self.time = record.seq, record.hash, time

    def _is_disowned(self, shown: clock.JournalClock) -> bool:
        return shown["leap"] in self._disowned

    def _records_after(self, seq: int) -> Iterator[Record]:
        for page, after in enumerate(range(seq, self._head, RECORDS_A_PAGE), 1):
            yield from list(self._journal.records_after(after, min(RECORDS_A_PAGE, self._head - after)))
            if not page % PROGRESS_EVERY:
                self._progress("Reading records", after, self._head)

    def _starts(self, last_day: str = "9999") -> Iterator[Daybreak]:
        """Newest first. Starting where an archive ends spares its file."""
        archives = self._journal.archives
        ends = (
            Daybreak(each.last_seq, each.last_hash, daybreaks.accounts_of(archives.state_after(each)))
            for each in reversed(archives.all())
        )
        kept = daybreaks.backwards(self._journal.db, last_day)
        return merge(ends, kept, key=attrgetter("seq"), reverse=True)

    def _is_of_this_chain(self, start: Daybreak) -> bool:
        return start.seq <= self._head and self._journal.hash_at(start.seq) == start.hash

    def _disowned_leaps(self) -> list[clock.Leap]:
        newest = next(filter(self._is_of_this_chain, self._starts()), None)
        shown: clock.JournalClock = newest.state["clock"] if newest else clock.new_clock()
        for record in self._records_after(newest.seq if newest else 0):
            clock.advance(shown, record.event.at)
        return shown["disowned"]

    def _start_before(self, stamp: str) -> tuple[int, str, Accounts]:
        game = self._journal.game
        for start in self._starts(stamp[:10]):
            shown = start.state["clock"]
            if shown["latest"] < stamp and not self._is_disowned(shown) and self._is_of_this_chain(start):
                accounts = Accounts(game, start.state["rules"], start.state["phase"])
                accounts.restore(start.state)
                return start.seq, start.hash, accounts
        (first,) = self._journal.records_after(0, 1)
        if not isinstance(first.event, JournalCreated):
            raise BadRecord(1, "does not begin a journal")
        accounts = Accounts(game, first.event.rules)
        accounts.apply(first.event)
        return 1, first.hash, accounts


class Place(NamedTuple):
    """How far a journal had got by some time."""

    seq: int
    rounds_ended: int


def place_at(journal: JournalReader, seconds: float) -> Place:
    replay = Replay(journal, seconds)
    if replay.time >= seconds:  # the journal had not begun
        return Place(0, 0)
    next((time for time, _ in replay if time >= seconds), None)
    accounts = replay.accounts
    return Place(replay.seq, accounts.round - (accounts.stage in ("betting", "playing")))

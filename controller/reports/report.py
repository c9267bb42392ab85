"""Works out the report of some gaming days, in one pass over their records."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from functools import cache
from pathlib import Path

from controller.core import events
from controller.core.clock import Leap, seconds_of
from controller.core.events import Event, timestamp
from controller.core.game import Game
from controller.core.money.odds import house_edge
from controller.core.money.rules import Wager
from controller.core.procedure import DEVICE_SECONDS
from controller.core.settings import GameSettings, Limits
from controller.journal.reader import JournalReader, Progress, no_progress
from controller.journal.records import JournalError
from controller.reports import exceptions
from controller.reports.accounts import Accounts, Replay, clock_of
from controller.reports.day_cache import DayCache
from controller.reports.days import ONE_DAY, GamingDays
from controller.reports.exceptions import ReportException
from controller.reports.figures import DaySums, Period, PlayerBalances, Report, minutes, money_of, play_of
from drivers.errors import UserError

MAX_DAYS = 366
MAX_EXCEPTIONS = 100_000
GRACE_SECONDS = 5  # a table may be this late with its next step, and still be in play

Croupier = str | None


def make_report(
    journal: JournalReader,
    days: GamingDays,
    first: date,
    last: date,
    now: float,
    progress: Progress = no_progress,
    state_dir: Path | None = None,
) -> Report:
    """With `state_dir`, closed days come from the cache there, and are added to it."""
    if (last - first).days >= MAX_DAYS:
        raise UserError(f"A report covers at most {MAX_DAYS} days. Ask for fewer at a time.")
    taken_back = clock_of(journal)["taken_back"]
    cache = DayCache(state_dir, journal, days, taken_back)
    reader = DayReader(journal, days, taken_back, now, progress)
    summed: list[DaySums] = []
    found: list[ReportException] = []
    for day in (first + n * ONE_DAY for n in range((last - first).days + 1)):
        each = cache.get(day)
        if each is None:
            each, final_at = reader.read(day)
            cache.add(each, final_at)
        summed.append(each)
        found += each.exceptions
        _check_count(found)
    cache.save()
    by_croupier: defaultdict[Croupier, Counter[str]] = defaultdict(Counter)
    for each in summed:
        for croupier, sums in each.by_croupier:
            by_croupier[croupier].update(sums)
    identity = summed[-1].identity
    return {
        "table": identity["id"],
        "game": identity["game"],
        **journal.currency(),
        "wallet": identity["wallet"],
        "timezone": days.timezone,
        "day_starts": days.day_starts,
        "first_day": str(first),
        "last_day": str(last),
        "as_of": days.local(min(now, days.end_of(last))),
        **_period(summed, days),
        "head": summed[-1].head,
        "days": [{"day": str(each.day), **_period([each], days)} for each in summed],
        "croupiers": [
            {"croupier": croupier, **play}
            for croupier in sorted(by_croupier, key=lambda name: (name is None, name))
            if any((play := play_of(by_croupier[croupier])).values())
        ],
        "exceptions": found,
    }


def _check_count(found: list[ReportException]) -> None:
    if len(found) > MAX_EXCEPTIONS:
        raise UserError(f"These days hold more than {MAX_EXCEPTIONS:,} exceptions. Ask for fewer days.")


def _period(summed: list[DaySums], days: GamingDays) -> Period:
    sums: Counter[str] = Counter()
    for each in summed:
        for _, part in each.by_croupier:
            sums.update(part)
    first, last, play = summed[0], summed[-1], play_of(sums)
    if first.opening.balances + sums["money_in"] - sums["money_out"] - play["hold"] != last.closing.balances:
        raise JournalError(f"The money of {first.day} does not add up. Run `tableside verify`.")
    return {
        "starts_at": timestamp(days.start_of(first.day)),
        "ends_at": timestamp(days.end_of(last.day)),
        "closed": last.closed,
        **play,
        **money_of(sums, first.opening, last.closing),
        "minutes_out_of_play": minutes(sums["fault"] + sums["waiting"]),
        "minutes_in_fault": minutes(sums["fault"]),
        "minutes_waiting": minutes(sums["waiting"]),
        "minutes_closed": minutes(sums["closed"]),
    }


@dataclass
class DayReader:
    """Reads any day. One that follows the last carries on its replay."""

    journal: JournalReader
    days: GamingDays
    taken_back: list[Leap]
    now: float
    progress: Progress
    _ready_for: dict[date, "_Counting"] = field(default_factory=dict)

    def read(self, day: date) -> tuple[DaySums, int | None]:
        """Also gives a record after which none can change the day, if there is one yet."""
        reader = self._ready_for.pop(day, None)
        if reader is None:
            replay = Replay(self.journal, self.days, self.days.start_of(day), self.taken_back, self.progress)
            reader = _Counting(self.journal, self.days, replay, self.now)
        sums = reader.read_day(day)
        self._ready_for = {day + ONE_DAY: reader}
        return sums, reader.read_up_to


class _Counting:
    """Reads one day after another. Each record is counted before the replay applies it."""

    def __init__(self, journal: JournalReader, days: GamingDays, replay: Replay, now: float) -> None:
        self._journal, self._days, self._replay, self._now = journal, days, replay, now
        self._accounts = replay.accounts
        self._records = iter(replay)
        self._next = next(self._records, None)
        self._dealt_by: tuple[int, Croupier] = (0, None)
        self._sums: defaultdict[Croupier, Counter[str]] = defaultdict(Counter)
        self._staked: defaultdict[tuple[Croupier, GameSettings], Counter[str]] = defaultdict(Counter)
        self._exceptions: list[ReportException] = []

    @property
    def read_up_to(self) -> int | None:
        """The last record that has had a bearing so far, unless the records have run out."""
        return max(self._next[1].seq, self._replay.looked_ahead_to) if self._next else None

    @property
    def reached(self) -> float:
        """Every day that ended by this time is closed."""
        return max(self._now, self._next[0] if self._next else self._replay.time)

    def read_day(self, day: date) -> DaySums:
        start, end, ledger = self._days.start_of(day), self._days.end_of(day), self._accounts.ledger
        while self._next and self._next[0] < start:
            self._next = next(self._records, None)
        opening, self._sums, self._exceptions = PlayerBalances.of(self._accounts), defaultdict(Counter), []
        outside = ledger.balance("cage")
        while self._next and self._next[0] < end:
            time, event = self._next
            self._pass_time(start, time)
            self._count(event)
            self._note_exception(event, day)
            self._next = next(self._records, None)
            if came_in := outside - ledger.balance("cage"):
                self._sums[None]["money_in" if came_in > 0 else "money_out"] += abs(came_in)
                outside -= came_in
        self._pass_time(start, min(end, self.reached))
        self._add_theoretical_hold()
        return DaySums(
            day=day,
            closed=end <= self.reached,
            opening=opening,
            closing=PlayerBalances.of(self._accounts),
            by_croupier=[(croupier, dict(sums)) for croupier, sums in self._sums.items()],
            exceptions=self._exceptions,
            identity=self._accounts.identity,
            head=f"{self._replay.seq}:{self._replay.hash}",
        )

    def _pass_time(self, day_start: float, until: float) -> None:
        """Counts the time since the last record, without looking at the next, which may be tomorrow's."""
        accounts, last = self._accounts, self._replay.time
        since = max(day_start, last)
        if until <= since:
            return
        sums = self._sums[accounts.croupier]
        if accounts.stage in ("closed", "fault"):
            sums[accounts.stage] += _milliseconds(since, until)
        else:
            overdue = min(until, max(since, last + _seconds_allowed(accounts) + GRACE_SECONDS))
            sums["in_play"] += _milliseconds(since, overdue)
            sums["waiting"] += _milliseconds(overdue, until)

    def _count(self, event: Event) -> None:
        accounts = self._accounts
        match event:
            case events.RoundOpened() | events.RoundHandedOver():
                self._dealt_by = (event.round, event.croupier)
            case events.RoundSettled():
                croupier = self._croupier_of(event.round)
                freed = sum(stake["amount"] for stake in event.freed)
                self._sums[croupier].update(rounds=1, handle=event.staked, paid=event.paid + freed)
                staked = self._staked[croupier, accounts.settings]
                for position, totals in accounts.book.totals.items():
                    staked[position] += sum(totals.values())
            case events.RoundVoid():
                self._sums[self._croupier_of(event.round)]["void_rounds"] += 1
            case events.RoundCorrected():
                self._sums[self._croupier_of(event.round)]["corrections"] += _given_to_players(event) or 0
            case events.TableClosed() if event.payouts:
                self._sums[self._croupier_of(event.round)]["paid"] += sum(event.payouts.values())
            case _:
                for count in event.counts():
                    if count.counter in ("no_spins", "misreads"):
                        self._sums[accounts.croupier][count.counter] += count.amount

    def _croupier_of(self, number: int) -> Croupier:
        if number == self._dealt_by[0]:
            return self._dealt_by[1]
        past = self._journal.round(number)
        return past.croupier if past else None

    def _add_theoretical_hold(self) -> None:
        """Rounds the theoretical hold for each croupier and day, so that every table of a report adds up."""
        expected: defaultdict[Croupier, Fraction] = defaultdict(Fraction)
        for (croupier, settings), staked in self._staked.items():
            for position, amount in staked.items():
                expected[croupier] += amount * _edge(self._journal.game, settings, position)
        for croupier, hold in expected.items():
            self._sums[croupier]["theoretical_hold"] = round(hold)
        self._staked.clear()

    def _note_exception(self, event: Event, day: date) -> None:
        described = exceptions.describe(self._journal.game, event)
        if described is None:
            return
        _check_count(self._exceptions)
        by, reason = exceptions.who_and_why(event)
        self._exceptions.append(
            ReportException(
                kind=described[0],
                day=str(day),
                at=event.at,
                local_time=self._days.local(seconds_of(event.at)),
                seq=event.seq,
                round=event.round,
                by=by,
                reason=reason,
                detail=described[1],
                amount=_given_to_players(event),
            )
        )


def _given_to_players(event: Event) -> int | None:
    if isinstance(event, events.RoundCorrected):
        return sum(event.payouts.values()) - sum(event.reversed.values())
    return event.paid if isinstance(event, events.RoundVoid) else None


def _seconds_allowed(accounts: Accounts) -> float:
    """How long an open table can go without a record, and be in play."""
    house = accounts.house
    if accounts.stage == "between_rounds":
        return house.result_seconds
    if house.untimed:
        return math.inf
    if accounts.stage == "betting":
        return house.betting_time
    return max(DEVICE_SECONDS, house.decision_seconds)


def _milliseconds(since: float, until: float) -> int:
    return round(until * 1000) - round(since * 1000)


@cache
def _edge(game: Game, settings: GameSettings, position: str) -> Fraction:
    return house_edge(game.rules(settings, Limits()), Wager.on(position))

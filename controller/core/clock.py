"""The journal's own time, for a computer whose clock can be wrong.

A record counts at its stamp, but one stamped on an earlier day than the journal has reached waits until the
clock catches up. If the clock instead takes back a leap ahead, soon enough for the size of that step, the
records since the leap count at the moment of its return.
"""

import math
from datetime import datetime
from typing import TypedDict

from controller.core import events

DAY = 86_400
LEAP = 2 * DAY  # more than a wrong time zone, or a day of the month that is wrong by one
LONG_LEAP = 300 * DAY  # a wrong year
BEFORE_TABLESIDE = "2026-12-01T00:00:00.000Z"  # a journal's first stamp is a leap from here
SET_BACK_SECONDS = 5  # a smaller step is NTP's ordinary work

# A journal keeps no trace of these once they are archived, so its time does not depend on them.
SINGLE_BETS = (events.BetsAccepted, events.BetWithdrawn, events.BetBlocked)


class Leap(TypedDict):
    """A gap between two stamps: either a closure, or a clock that went ahead."""

    before: str
    after: str


class JournalClock(TypedDict):
    latest: str  # the time that the journal has reached
    last: str  # the last record's stamp, which is earlier while the clock is behind
    leaps: list[Leap]  # those that the clock could still take back: the newest, and the long ones
    taken_back: list[Leap]


def new_clock() -> JournalClock:
    return {"latest": "", "last": "", "leaps": [], "taken_back": []}


def seconds_of(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def settled_time(clock: JournalClock) -> str:
    """A time by which things may be deleted. A leap ahead counts only after a day, since it may be wrong."""
    is_fresh = clock["leaps"] and _between(clock["leaps"][-1]["after"], clock["latest"]) < DAY
    return clock["leaps"][-1]["before"] if is_fresh else clock["latest"]


def advance(clock: JournalClock, event: events.Event) -> None:
    at, last = event.at, clock["last"] or BEFORE_TABLESIDE
    if not at or at == clock["last"] or isinstance(event, SINGLE_BETS):  # a step's events share one stamp
        return
    if at[:10] != last[:10] and abs(_between(last, at)) > LEAP:
        latest = clock["latest"] or BEFORE_TABLESIDE
        if _between(latest, at) > LEAP:
            long_leaps = [leap for leap in clock["leaps"] if _between(**leap) > LONG_LEAP]
            clock["leaps"] = [*long_leaps, Leap(before=latest, after=at)]
        elif _between(at, latest) > LEAP:
            _take_back_a_leap(clock, at)
    clock["last"], clock["latest"] = at, max(at, clock["latest"])


def _take_back_a_leap(clock: JournalClock, at: str) -> None:
    """Takes none back if `at` is too early to be true: the time since a leap did pass, on any clock."""
    leaps, leapt = clock["leaps"], 0.0
    for place, leap in reversed(list(enumerate(leaps))):
        step_back = _between(at, clock["latest"])
        leapt += _between(**leap)
        if step_back <= leapt:
            lasted = _between(leap["after"], clock["latest"])
            if at < leap["after"] and lasted < _seconds_allowed(step_back, leapt):
                clock["taken_back"].append(leap)
                clock["latest"], clock["leaps"] = at, leaps[:place]
            return


def _seconds_allowed(step_back: float, leapt: float) -> float:
    """How soon a leap must be taken back. After that its days stand, since they may well be true ones."""
    if step_back > 5 * 365 * DAY:
        return math.inf
    if step_back > LONG_LEAP:
        return 7 * DAY
    return DAY if leapt - step_back < LEAP else 0


def _between(before: str, after: str) -> float:
    return seconds_of(after) - seconds_of(before)

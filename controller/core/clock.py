"""The journal's own time, which is the latest stamp so far. A clock that is set back reopens no day.

A clock that leaps ahead by mistake would then hold every later record in the future. So a leap is
disowned if the clock returns to where it would have been without it.
"""

from datetime import datetime

from typing_extensions import TypedDict

LEAP_SECONDS = 2 * 86_400  # more than a wrong time zone, or a wrong day of the month by one


class Leap(TypedDict):
    before: str
    after: str


class JournalClock(TypedDict):
    latest: str
    leap: Leap | None  # the last one, which may only be a long closure
    disowned: list[Leap]


def new_clock() -> JournalClock:
    return {"latest": "", "leap": None, "disowned": []}


def seconds_of(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def advance(clock: JournalClock, at: str) -> None:
    latest, leap = clock["latest"], clock["leap"]
    if at and latest and at[:10] != latest[:10]:
        step = seconds_of(at) - seconds_of(latest)
        if step > LEAP_SECONDS:
            clock["leap"] = {"before": latest, "after": at}
        elif leap and LEAP_SECONDS < -step <= seconds_of(leap["after"]) - seconds_of(leap["before"]):
            clock["disowned"].append(leap)
            clock["latest"], clock["leap"] = at, None
    if at > clock["latest"]:
        clock["latest"] = at

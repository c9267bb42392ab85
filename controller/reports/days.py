"""Gaming days, which begin at a time of day in a time zone, and so are not all of one length."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from drivers.errors import UserError

ONE_DAY = timedelta(days=1)
FIRST_YEAR, LAST_YEAR = 1970, 9000


@dataclass(frozen=True)
class GamingDays:
    timezone: str
    day_starts: str

    def start_of(self, day: date) -> float:
        """In seconds since 1970. A time that comes twice, or is skipped, is read by the earlier clock."""
        return datetime.combine(day, time.fromisoformat(self.day_starts), _zone(self.timezone)).timestamp()

    def end_of(self, day: date) -> float:
        return self.start_of(day + ONE_DAY)

    def day_at(self, seconds: float) -> date:
        day = datetime.fromtimestamp(seconds, _zone(self.timezone)).date() + ONE_DAY
        while self.start_of(day) > seconds:
            day -= ONE_DAY
        return day

    def local(self, seconds: float) -> str:
        """The local time with its UTC offset, which tells the two 02:30s of an autumn night apart."""
        return datetime.fromtimestamp(seconds, _zone(self.timezone)).isoformat(timespec="seconds")

    def named(self, text: str, now: float) -> date:
        """A day as a person typed it. The year must come first, since 03/04 means two things."""
        word = text.strip().lower()
        if word in ("today", "yesterday"):
            return self.day_at(now) - ONE_DAY * (word == "yesterday")
        parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", word) or re.fullmatch(
            r"(\d{4})(\d\d)(\d\d)", word
        )
        if parts is None:
            raise UserError(f'{text!r:.40} is no day. Write it as 2027-01-15, or "today" or "yesterday".')
        try:
            day = date(*map(int, parts.groups()))
        except ValueError as error:
            raise UserError(f"{text!r} is no day: {error}.") from None
        if not FIRST_YEAR <= day.year <= LAST_YEAR:
            raise UserError(f"{text!r} is outside the years {FIRST_YEAR} to {LAST_YEAR}.")
        return day

    def chosen(
        self, day: str | None, first: str | None, last: str | None, now: float
    ) -> tuple[date | None, date | None]:
        """The first and the last day, with None for an end that is left open."""
        if day is not None:
            if first is not None or last is not None:
                raise UserError("Give either one day, or a first and a last day.")
            first = last = day
        first_day, last_day = (None if text is None else self.named(text, now) for text in (first, last))
        if first_day and last_day and first_day > last_day:
            raise UserError(f"The first day, {first_day}, comes after the last, {last_day}.")
        return first_day, last_day

    def to_report(
        self, day: str | None, first: str | None, last: str | None, now: float
    ) -> tuple[date, date]:
        """A range with no last day ends today. With no day at all, it is yesterday."""
        first_day, last_day = self.chosen(day, first, last, now)
        today = self.day_at(now)
        if first_day:
            return first_day, last_day or max(first_day, today)
        if last_day:
            raise UserError("A last day needs a first day.")
        return today - ONE_DAY, today - ONE_DAY


@cache
def _zone(name: str) -> ZoneInfo:
    """Loads a zone from the tzdata package. `ZoneInfo(name)` prefers the system's, which may differ."""
    with files("tzdata.zoneinfo").joinpath(name).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def zone_named(name: str) -> str:
    """A time zone's name, as the IANA database spells it."""
    wanted = name.strip().replace(" ", "_").lower().removeprefix("posix/")
    for known in files("tzdata").joinpath("zones").read_text().split():
        if known.lower() == wanted:
            return known
    raise ValueError(f'write a zone of the IANA database, such as "Europe/Malta"; it is {name!r:.60}')


def time_of_day(value: object) -> str:
    """From "6:00", "06:00" or TOML's own 06:00:00."""
    parts = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", str(value).strip())
    if parts is None:
        raise ValueError(f'write hours and minutes from "00:00" to "23:59"; it is {value!r:.60}')
    return f"{parts[1]:0>2}:{parts[2]}"

"""Gaming days across changes of the clocks, and days as people type them."""

import os
import subprocess
import sys
from datetime import date, datetime
from importlib.resources import files

import pytest

from controller.core.events import timestamp
from controller.reports.days import GamingDays
from drivers.errors import ConfigError, UserError
from simulators.setup import write_config

MALTA = GamingDays("Europe/Malta", "06:00")
NOW = datetime.fromisoformat("2027-01-15T04:59:59Z").timestamp()


@pytest.mark.parametrize(
    ("zone", "starts", "day", "start", "hours"),
    [
        ("UTC", "00:00", "2027-03-28", "2027-03-28T00:00", 24),
        ("Europe/Malta", "06:00", "2027-03-27", "2027-03-27T05:00", 23),
        ("Europe/Malta", "06:00", "2027-10-30", "2027-10-30T04:00", 25),
        ("Europe/Malta", "02:30", "2027-03-28", "2027-03-28T01:30", 23),  # skipped
        ("Europe/Malta", "02:30", "2027-10-31", "2027-10-31T00:30", 25),  # comes twice
        ("America/Santiago", "00:00", "2024-09-08", "2024-09-08T04:00", 23),  # it had no midnight
        ("Australia/Lord_Howe", "00:00", "2024-10-06", "2024-10-05T13:30", 23.5),
    ],
)
def test_each_moment_is_in_exactly_one_day(zone, starts, day, start, hours):
    days, day = GamingDays(zone, starts), date.fromisoformat(day)
    begins, ends = days.start_of(day), days.end_of(day)
    assert (timestamp(begins)[:16], (ends - begins) / 3600) == (start, hours)
    assert {days.day_at(moment) for moment in range(int(begins), int(ends), 600)} == {day}
    assert days.day_at(begins - 0.001) < day == days.day_at(ends - 0.001) < days.day_at(ends)


@pytest.mark.parametrize("typed", ["2027-01-14", " 2027/1/14 ", "2027.01.14", "20270114", "Today"])
def test_a_day_however_it_is_typed(typed):
    assert MALTA.named(typed, NOW) == date(2027, 1, 14)


def test_which_days_a_report_covers():
    assert MALTA.to_report(None, None, None, NOW) == (date(2027, 1, 13), date(2027, 1, 13))
    assert MALTA.to_report(None, "2027-01-02", None, NOW + 1) == (date(2027, 1, 2), date(2027, 1, 15))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("03/04/2027", None, None), "Write it as 2027-01-15"),
        (("", None, None), "Write it as 2027-01-15"),
        (("2027-02-30", None, None), "is no day"),
        (("9999-12-31", None, None), "outside the years"),
        (("today", "today", None), "either one day"),
        ((None, "today", "yesterday"), "comes after the last"),
        ((None, None, "today"), "needs a first day"),
    ],
)
def test_days_that_make_no_sense(given, message):
    with pytest.raises(UserError, match=message):
        MALTA.to_report(*given, NOW)


def test_the_settings_as_people_type_them(tmp_path):
    config = write_config(
        tmp_path, "red_dog", {"table": {"timezone": "america/new york", "day_starts": "6:00"}}
    )
    assert config.gaming_days == GamingDays("America/New_York", "06:00")
    assert config.stored_rules == write_config(tmp_path, "red_dog").stored_rules


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("timezone", zone) for zone in ("Malta Time", "+01:00", "Europe", "../passwd", "", "localtime")),
        *(("day_starts", time) for time in ("24:00", "6pm", 6, "06:00:30")),
    ],
)
def test_a_bad_setting_is_named(tmp_path, key, value):
    with pytest.raises(ConfigError, match=f"table.{key}: write"):
        write_config(tmp_path, "red_dog", {"table": {key: value}})


def test_the_systems_zones_play_no_part(tmp_path):
    (tmp_path / "Europe").mkdir()
    (tmp_path / "Europe/Malta").write_bytes(files("tzdata.zoneinfo").joinpath("Asia/Tokyo").read_bytes())
    code = "from controller.reports.days import *; print(GamingDays('Europe/Malta', '06:00').local(0))"
    said = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONTZPATH": tmp_path})
    assert said.strip() == b"1970-01-01T01:00:00+01:00"

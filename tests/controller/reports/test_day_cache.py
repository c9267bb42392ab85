"""A report from the cache is the report from the records, whatever has happened since."""

from contextlib import closing
from datetime import date

import pytest

from controller.cli.data import verify as verify_command
from controller.core.commands.staff import Correct
from controller.journal.reader import open_reader
from controller.journal.records import JournalError
from controller.reports import day_cache, report
from controller.reports.accounts import Accounts
from controller.reports.days import GamingDays
from controller.tools.data.archive import archive_rounds
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from simulators.virtual import VirtualTable

FIRST, LAST, LATER = date(2027, 1, 14), date(2027, 1, 19), 2e9


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path, "red_dog", table={"min_free_mb": 0}) as made:
        made.open()
        made.buy_in("a", 100_000)
        yield made


@pytest.fixture
def lose(table, set_clock):
    def play(**stakes):
        for day, stake in stakes.items():
            set_clock(table, f"2027-01-{day[-2:]}T09:00Z")
            table.wait_for("betting")
            table.bet("a", "ante", stake)
            table.deal("9C", "JD", "2S")

    return play


def made(table, days=None, last=LAST, cached=True, archives=()):
    config = table.config
    with closing(open_reader(config.journal_path, archives)) as journal:
        state_dir = config.table.state_dir if cached else None
        return report.make_report(
            journal, days or config.gaming_days, FIRST, last, LATER, state_dir=state_dir
        )


def handles(table, **options):
    found = made(table, **options)
    assert found == made(table, **options) == made(table, cached=False, **options)
    return {each["day"][-2:]: each["handle"] for each in found["days"] if each["handle"]}


def test_closed_days_are_replayed_once(table, lose, monkeypatch):
    lose(jan15=501, jan16=502, jan17=503)
    first = made(table, last=date(2027, 1, 16))
    monkeypatch.setattr(Accounts, "apply", lambda *_: pytest.fail("a record was replayed"))
    assert made(table, last=date(2027, 1, 16)) == first


def test_a_day_that_no_later_record_has_closed_is_not_kept(table, lose):
    lose(jan15=501)
    assert handles(table) == {"15": 501}
    lose(jan15=600, jan16=502)
    table.do(Correct, round=1, result=None, reason="video")
    assert handles(table) == {"15": 1101, "16": 502}


def test_another_time_zone_or_hour_has_other_days(table, lose):
    lose(jan15=501, jan16=502, jan17=503)
    assert handles(table) == {"15": 501, "16": 502, "17": 503}
    for days in (GamingDays("Pacific/Honolulu", "00:00"), GamingDays("UTC", "10:00")):
        assert handles(table, days=days) == {"14": 501, "15": 502, "16": 503}


def test_a_restore_takes_away_the_days_that_it_lost(table, lose, tmp_path):
    lose(jan15=501, jan16=502)
    backup, _ = back_up(table.config, tmp_path / "backup.db")
    lose(jan16=600, jan17=503, jan18=504)
    assert handles(table) == {"15": 501, "16": 1102, "17": 503, "18": 504}
    table.engine.journal.close()
    restore_backup(table.config, backup)
    assert handles(table) == {"15": 501, "16": 502}


def test_archiving_changes_no_day(table, lose, tmp_path):
    lose(jan15=501, jan16=502, jan17=503, jan18=504)
    before = handles(table)
    archive_rounds(table.config, 3, tmp_path / "archives")
    assert handles(table, archives=[tmp_path / "archives"]) == before
    verify_command.verify(tmp_path / "table.toml")


@pytest.mark.parametrize(
    "damage", [lambda text: text.replace(b"501", b"901"), lambda text: text[:99], bytes.lower]
)
def test_a_damaged_cache_is_passed_over(table, lose, damage):
    lose(jan15=501, jan16=502)
    made(table)
    path = table.config.table.state_dir / day_cache.FILE_NAME
    path.write_bytes(damage(path.read_bytes()))
    assert handles(table) == {"15": 501, "16": 502}


def test_verify_names_a_day_that_was_forged_with_a_good_seal(table, lose, tmp_path, monkeypatch):
    lose(jan15=501, jan16=502)
    with monkeypatch.context() as patch:
        patch.setattr(report, "_edge", lambda *_: 1)
        made(table)
    with pytest.raises(JournalError, match="report-cache: has figures for 2027-01-15 that"):
        verify_command.verify(tmp_path / "table.toml")


def test_the_nightly_verification_fills_the_cache(table, lose, tmp_path, monkeypatch):
    lose(jan15=501, jan16=502, jan17=503)
    monkeypatch.setattr(verify_command.time, "time", table.clock.time)
    verify_command.verify(tmp_path / "table.toml", nightly=True)
    monkeypatch.setattr(Accounts, "apply", lambda *_: pytest.fail("a record was replayed"))
    assert made(table, last=date(2027, 1, 16))["handle"] == 1003

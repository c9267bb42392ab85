"""What the timers run, and what the table's metrics make of it."""

import os
import time

import pytest

from controller.adapters.metrics.maintenance import LastReload, MaintenanceMetrics
from controller.cli.data.backup import backup, restore
from controller.cli.data.verify import verify
from controller.core.commands.money import BuyIn
from controller.journal.records import JournalError
from controller.runtime.software import Software
from controller.runtime.software_watch import SoftwareWatch
from controller.runtime.status_files import StatusFiles
from drivers.errors import UserError
from simulators.virtual import PLATFORM, VirtualTable
from tests.controller.tools.data.test_backup import forge


@pytest.fixture
def config(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.buy_in("ann", 5000)
    (tmp_path / "backups").mkdir()
    return tmp_path / "table.toml"


def metric(config, name):
    maintenance = MaintenanceMetrics(
        LastReload, bool, SoftwareWatch(None, Software("", {})), StatusFiles(config.parent / "state")
    )
    return next(each.samples[0].value for each in maintenance.collect() if each.name == f"tableside_{name}")


def fill(folder, *names):
    for name in names:
        (folder / name).touch()
    return set(names)


def test_only_the_tables_own_oldest_backups_are_deleted(config, tmp_path):
    folder = tmp_path / "backups"
    others = fill(folder, "monday.db", "roulette-10-20200101T040000Z.db", "roulette-1-20200101T040000Z.db.gz")
    others |= fill(folder, ".tableside-in-use.partial")
    # Their names are from a clock that was ahead, so the new backup sorts first.
    *_, latest = sorted(fill(folder, *(f"roulette-1-2{year}0101T040000Z.db" for year in (997, 998, 999))))
    fill(folder, ".tableside-cut-off.partial")
    os.utime(folder / ".tableside-cut-off.partial", (0, 0))
    assert metric(config, "last_backup_timestamp_seconds") == 0

    backup(str(folder), config, keep=2)
    (new,) = {path.name for path in folder.iterdir()} ^ (others | {latest})
    assert (folder / new).stat().st_size > 0
    assert metric(config, "last_backup_timestamp_seconds") == pytest.approx(time.time(), abs=600)


def test_a_clock_that_was_set_back_does_not_cost_the_newer_backups(config, tmp_path):
    def back_up_as(year, buy_ins=1):
        with VirtualTable(tmp_path) as table:
            for number in range(buy_ins):
                table.do(BuyIn, PLATFORM, id=f"{year}-{number}", player="ann", amount=1)
        backup(str(path := tmp_path / f"backups/roulette-1-{year}0101T040000Z.db"), config)
        return path

    first, before_restore = back_up_as(2036), back_up_as(2035, buy_ins=20)
    restore(first, config)
    older, newer = back_up_as(2021), back_up_as(2020)
    backup(str(tmp_path / "backups"), config, keep=2)
    assert [path.exists() for path in (first, before_restore, older, newer)] == [False, False, False, True]


def test_a_failed_backup_deletes_nothing_and_does_not_count(config, tmp_path):
    old = fill(tmp_path / "backups", "roulette-1-20200101T040000Z.db")
    with pytest.raises(UserError, match="no such folder"):
        backup(str(tmp_path / "not-mounted"), config, keep=1)
    forge(tmp_path / "state/journal.db")
    with pytest.raises(JournalError):
        backup(str(tmp_path / "backups"), config, keep=1)
    assert {path.name for path in (tmp_path / "backups").iterdir()} == old
    assert metric(config, "last_backup_timestamp_seconds") == 0


def test_an_older_journal_copied_into_place_fails_the_night_until_it_is_restored(config, tmp_path):
    backup(str(tmp_path / "old.db"), config)
    with VirtualTable(tmp_path) as table:
        table.open()
    verify(config, nightly=True)
    assert metric(config, "last_verified_timestamp_seconds") > 0

    for suffix in ("-wal", "-shm"):
        (tmp_path / f"state/journal.db{suffix}").unlink(missing_ok=True)
    (tmp_path / "state/journal.db").write_bytes((tmp_path / "old.db").read_bytes())
    verify(config)
    assert metric(config, "verify_failed") == 0
    for _ in range(2):
        with pytest.raises(JournalError, match="tail is cut"):
            verify(config, nightly=True)
    assert metric(config, "verify_failed") == 1

    restore(tmp_path / "old.db", config)
    verify(config, nightly=True)
    assert metric(config, "verify_failed") == 0

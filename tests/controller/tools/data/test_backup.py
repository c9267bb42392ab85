"""Backing up a journal and restoring it."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from controller.cli.data.backup import backup as backup_command
from controller.journal.records import JournalError
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from drivers.errors import UserError
from simulators.live import LiveTable
from simulators.setup import write_config
from simulators.virtual import VirtualTable
from tests.support.sql import sql


@pytest.fixture
def config(tmp_path):
    with VirtualTable(tmp_path / "table") as table:
        table.buy_in("ann", 5000)
        return table.config


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.db")}


def forge(path):
    sql(path, "DROP TRIGGER events_stay; UPDATE events SET body = replace(body, ':5000,', ':9000,')")


def test_backup_beside_a_running_table_and_restore_after_it(tmp_path):
    copy = tmp_path / "copy.db"

    def tableside(*words):
        command = [sys.executable, "-m", "controller.cli.main", *words, "--config", table.config_path]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    with LiveTable(tmp_path / "table") as table, ThreadPoolExecutor() as pool:
        table.buy_in("ann", 5000)
        table.open()
        table.wait_for("betting")
        table.bet("ann", "17", 100)
        table.spin("17")
        table.wait_for_round(1)
        first_id = table.view["journal_id"]
        backup = pool.submit(tableside, "backup", copy)
        while not backup.done():
            table.buy_in("bob", 1)
        assert backup.result().returncode == 0, backup.result().stderr
        table.buy_in("ann", 1000)

        with pytest.raises(JournalError, match="already running"):
            restore_backup(table.config, copy)
        assert table.balance("ann") == 9500

        table.kill()  # which leaves the last records in the write-ahead log
        restored = tableside("restore", copy)
        assert restored.returncode == 0, restored.stderr
        (kept,) = table.config.table.state_dir.glob("replaced-*")
        assert str(kept) in restored.stdout
        assert (kept / "journal.db-wal").stat().st_size > 0
        assert verify_journal(kept / "journal.db").state.ledger.balance("free", "ann") == 9500

        table.start()
        assert table.balance("ann") == 8500
        assert table.view["journal_id"] != first_id
        assert table.view["journal_id"] in restored.stdout
        assert table.view["fault"]["code"] == "restored"
        table.resume()
        number = table.wait_for("betting")["round"]
        table.bet("ann", "5", 100)
        table.spin("6")
        table.wait_for_round(number)
        assert verify_journal(table.config.journal_path).state.ledger.balance("free", "ann") == 8400

        table.kill()
        restore_backup(table.config, kept / "journal.db")
        assert verify_journal(table.config.journal_path).state.ledger.balance("free", "ann") == 9500


def test_a_backup_is_one_private_file(config, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    path, verified = back_up(config, folder)
    assert verify_journal(path).head == verified.head == verify_journal(config.journal_path).head
    assert list(folder.iterdir()) == [path]
    assert path.name.startswith("roulette-1-")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_backup_overwrites_nothing(config, tmp_path):
    (taken := tmp_path / "taken.db").write_text("mine")
    with pytest.raises(UserError, match="exists already"):
        back_up(config, taken)
    assert taken.read_text() == "mine"
    with pytest.raises(UserError, match="table's own journal"):
        back_up(config, Path(f"{config.journal_path}-journal"))
    with pytest.raises(OSError, match="cannot be written in"):
        back_up(config, tmp_path / "absent" / "copy.db")
    with pytest.raises(UserError, match="no such folder"):
        backup_command(f"{tmp_path}/absent/", tmp_path / "table" / "table.toml")


def test_a_backup_leaves_the_table_its_free_space(config, tmp_path):
    free = shutil.disk_usage(tmp_path).free // 2**20
    config = config.model_copy(update={"table": config.table.model_copy(update={"min_free_mb": 2 * free})})
    with pytest.raises(UserError, match="MB free"):
        back_up(config, tmp_path / "copy.db")


def test_a_journal_that_fails_verification_gives_no_backup(config, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    forge(config.journal_path)
    with pytest.raises(JournalError, match=r"no backup was made.*does not match its hash"):
        back_up(config, folder)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (forge, "does not match its hash"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "nothing has changed"),
        (lambda path: path.write_bytes(b""), "not a tableside backup"),
        (lambda path: path.write_text("round,result\n"), "not a tableside backup"),
    ],
)
def test_a_bad_backup_changes_nothing(config, tmp_path, spoil, message):
    path, _ = back_up(config, tmp_path / "copy.db")
    spoil(path)
    before = contents(config.table.state_dir)
    with pytest.raises(UserError, match=message):
        restore_backup(config, path)
    assert contents(config.table.state_dir) == before
    assert not [*config.table.state_dir.glob("replaced-*"), *config.table.state_dir.glob(".*")]


def test_another_tables_backup_is_refused(config, tmp_path):
    path, _ = back_up(config, tmp_path / "copy.db")
    other = write_config(tmp_path / "other", "roulette", {"table": {"id": "roulette-2"}})
    with pytest.raises(JournalError, match="'roulette-1', not 'roulette-2'"):
        restore_backup(other, path)
    assert not other.journal_path.exists()


def test_a_backup_taken_with_bets_down_gives_them_back_on_a_new_machine(tmp_path):
    with VirtualTable(tmp_path / "old") as table:
        table.buy_in("ann", 5000)
        table.open()
        table.wait_for("betting")
        table.bet("ann", "red", 1000)
        path, _ = back_up(table.config, tmp_path / "copy.db")
    before = path.read_bytes()
    assert restore_backup(write_config(tmp_path / "new", "roulette"), path).kept_in is None
    assert path.read_bytes() == before
    with VirtualTable(tmp_path / "new") as table:
        assert (table.phase, table.balance("ann")) == ("fault", 5000)


def test_a_damaged_journal_is_kept_byte_for_byte(config, tmp_path):
    path, _ = back_up(config, tmp_path / "copy.db")
    config.journal_path.write_bytes(b"ruined")
    restored = restore_backup(config, path)
    assert contents(restored.kept_in) == {"journal.db": b"ruined"}
    assert verify_journal(config.journal_path).state.journal_id == restored.journal_id


def test_no_table_starts_on_half_a_restore_and_running_it_again_finishes_it(config, tmp_path, monkeypatch):
    path, _ = back_up(config, tmp_path / "copy.db")
    replace = Path.replace

    def cut_before_the_last_step(source, target):
        if source.suffix == ".partial":
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", cut_before_the_last_step)
        restore_backup(config, path)
    with pytest.raises(JournalError, match="cannot be used"):
        Journal(config.journal_path)
    restore_backup(config, path)
    (kept,) = config.table.state_dir.glob("replaced-*/journal.db")
    for journal in (config.journal_path, kept):
        assert verify_journal(journal).state.ledger.balance("free", "ann") == 5000


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_everything_to_the_folders_owner(config, tmp_path):
    path, _ = back_up(config, tmp_path / "copy.db")
    state_dir = config.table.state_dir
    for each in (state_dir, *state_dir.iterdir()):
        os.chown(each, 4242, 4243)
    restore_backup(config, path)
    assert {(each.stat().st_uid, each.stat().st_gid) for each in state_dir.rglob("*")} == {(4242, 4243)}

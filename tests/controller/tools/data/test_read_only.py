"""Commands that only read, on a disk that has turned read-only as a failing SD card does."""

import json
import re
import shutil
import sys
from contextlib import closing

import pytest

from controller.bridge.money.store import open_store
from controller.journal.verify import verify_journal
from simulators.virtual import VirtualTable
from tests.bridge.test_setup import CONFIG as BRIDGE_CONFIG
from tests.support.archives import play_rounds
from tests.support.sql import sql
from tests.support.system.commands import BIN, tableside
from tests.support.system.mounts import after_mounting, need_mounts, on_a_read_only_disk, on_a_small_disk

# How the table stopped, and the files that it left. Whoever copies a folder may well leave out the -shm.
STOPS = {"clean": None, "killed": ("", "-wal", "-shm"), "killed, with no -shm": ("", "-wal")}
TIME = re.compile(r"T[\d:.]+Z")  # a dispute file says when it was made


def stopped_table(folder, stop="clean"):
    """Returns its configuration and the number of its records."""
    need_mounts(folder)
    with VirtualTable(folder, table={"min_free_mb": 0}) as table:
        table.open()
        play_rounds(table, 2)
        path, (records, _) = table.config.journal_path, table.engine.journal.head()
        left = {suffix: path.with_name(path.name + suffix).read_bytes() for suffix in STOPS[stop] or ()}
    sql(path, "SELECT 1 FROM events")  # the last writer to close removes the side files
    for suffix, content in left.items():
        path.with_name(path.name + suffix).write_bytes(content)
    assert len(list(path.parent.glob("journal.db*"))) == max(1, len(left))
    return folder / "table.toml", records


def printed(run):
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


@pytest.mark.parametrize("stop", STOPS)
def test_a_backup_holds_every_record(tmp_path, stop):
    config, records = stopped_table(tmp_path, stop)
    backup = (BIN / "tableside", "backup", tmp_path / "copy.db", "--config", config)
    printed(on_a_read_only_disk(tmp_path / "state", *backup))
    assert verify_journal(tmp_path / "copy.db").records == records


@pytest.mark.parametrize("command", ["verify", "report --json", "export bets", "dispute --round 1", "bias"])
def test_a_command_prints_what_it_would_on_a_sound_disk(tmp_path, command):
    config, _ = stopped_table(tmp_path)
    words = (*command.split(), "--config", config)
    found = printed(on_a_read_only_disk(tmp_path, BIN / "tableside", *words))
    assert TIME.sub("", found) == TIME.sub("", tableside(*words).stdout)


def test_a_full_disk_can_be_read_too(tmp_path):
    config, records = stopped_table(tmp_path)
    shutil.move(tmp_path / "state/journal.db", tmp_path)
    script = 'cp "$0/journal.db" "$0/state"; cat /dev/zero > "$0/state/ballast" 2>&-; exec "$@"'
    verify = ("sh", "-c", script, tmp_path, BIN / "tableside", "verify", "--config", config)
    assert f"in {records} records" in printed(on_a_small_disk(tmp_path / "state", *verify))


def test_scratch_work_needs_no_temporary_folder(tmp_path):
    need_mounts(tmp_path)
    no_folders = (
        'unset TMPDIR TEMP TMP; for each in "$PWD" /tmp /var/tmp; do'
        ' mount --rbind "$each" "$each" && mount -o remount,bind,ro "$each"; done; cd "$PWD"'
    )
    code = """
from controller.journal.database import temporary_database
print(temporary_database().execute("CREATE TABLE t AS SELECT zeroblob(9e6) b; SELECT length(b) FROM t").get)
"""
    assert printed(after_mounting(no_folders, tmp_path, sys.executable, "-c", code)) == "9000000\n"


def test_a_reader_that_could_take_no_lock_notices_a_change(tmp_path):
    stopped_table(tmp_path)
    (tmp_path / "view").mkdir()
    code = f"""
from pathlib import Path
from controller.journal.reader import reading
from tests.support.sql import sql
with reading(Path("{tmp_path}/view/journal.db")):
    sql(Path("{tmp_path}/state/journal.db"), "DROP TABLE acts")
"""
    run = after_mounting('mount --bind -o ro "$0/state" "$0/view"', tmp_path, sys.executable, "-c", code)
    assert "changed while it was read" in run.stderr


def test_the_bridge_lists_what_waits(tmp_path):
    need_mounts(tmp_path)
    (tmp_path / "bridge.toml").write_text(BRIDGE_CONFIG)
    (tmp_path / "state").mkdir()
    with closing(open_store(tmp_path / "state/bridge.db", create=True)) as db:
        db.execute(
            "INSERT INTO payments VALUES (1, 'p', 'credit', 'payout', 'ann', NULL, 500, 'r', 'b', NULL, 0,"
            " '2027-01-15T08:00:00.000Z', 'waiting', 0, 'player_blocked', NULL)"
        )
    waiting = (BIN / "tableside-bridge", "waiting", "--json", "--config", tmp_path / "bridge.toml")
    (payment,) = json.loads(printed(on_a_read_only_disk(tmp_path, *waiting)))["waiting"]
    assert (payment["id"], payment["amount"]) == ("p", 500)


def test_damaged_text_is_named_without_a_traceback(tmp_path):
    config, _ = stopped_table(tmp_path)
    sql(
        tmp_path / "state/journal.db",
        "DROP TRIGGER events_stay; UPDATE events SET hash = CAST(x'ff' AS TEXT)",
    )
    for command in ("verify", "report", "run"):
        assert "restore a backup" in tableside(*command.split(), "--config", config, status=1).stderr

"""`tableside archive`, as its users meet it."""

import gzip
import json
import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import apsw
import pytest

from controller.core.commands.money import BuyIn, CashOut, ChangeBets, PlaceBets, Withdraw
from controller.core.commands.staff import Correct, PreviewCorrection, work_out_correction
from controller.journal.archive.errors import ArchiveNeeded
from controller.journal.lock import lock_journal, lock_state_dir
from controller.journal.reader import reading
from controller.journal.records import JournalError
from controller.journal.verify import verify_journal
from controller.tools.data.archive import archive_rounds
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from drivers.errors import UserError
from simulators.live import LiveTable
from simulators.virtual import PLATFORM
from tests.controller.journal.test_caches import append_raw
from tests.support.archives import Past, play_rounds
from tests.support.play import holdings, paid, play, refused
from tests.support.sql import sql
from tests.support.system.commands import BIN, tableside


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    return Past(tmp_path_factory.mktemp("past"), archived=3)


@pytest.fixture
def twice(past, tmp_path):
    """Rounds 1 to 3 and 4 to 7 are archived."""
    config, folder = past.copy_to(tmp_path)
    archive_rounds(config, 8, folder)
    return config, folder, sorted(folder.iterdir())


def without_caches(table):
    sql(table.config.journal_path, "DROP TABLE snapshot; DROP TABLE bets; DROP TABLE requests")
    table.restart()
    if table.view["fault"]:
        table.resume()
    table.wait_for("betting")


def test_an_archived_id_is_never_taken_again(virtual, tmp_path):
    table, slip = virtual(), {"id": "bet-1-0", "player": "a", "on": "0", "stake": 100}
    change = {"id": "change", "round": 1, "player": "b", "bets": [{"id": "own", "on": "1", "stake": 100}]}
    table.do(ChangeBets, PLATFORM, **change)
    table.do(Withdraw, PLATFORM, bet="blocked")
    table.buy_in("c", 700)
    cashed_out = table.do(CashOut, PLATFORM, id="out", player="c")
    table.buy_in("c", 5)
    play_rounds(table, 3)
    before = [holdings(table, player) for player in "abc"]
    archive_rounds(table.config, 4, tmp_path / "archives")
    for _ in ("as it runs on", "from nothing but the archived journal"):
        assert [table.bet("a", "0", 100, id=bet)["reason"] for bet in ("bet-3-0", "own", "blocked")] == [
            "id_conflict"
        ] * 3
        assert table.do(PlaceBets, PLATFORM, round=1, bets=[slip])["results"][0]["reason"] == "archived"
        assert table.do(CashOut, PLATFORM, id="out", player="c") == cashed_out
        assert table.do(BuyIn, PLATFORM, id="in-2", player="a", amount=100)["id"] == "in-2"
        with refused("id_conflict"):
            table.do(BuyIn, PLATFORM, id="in-2", player="a", amount=5)
        with refused("id_conflict"):
            table.do(ChangeBets, PLATFORM, **change)
        with refused("archived"):
            table.do(Withdraw, PLATFORM, bet="own")
        assert [holdings(table, player) for player in "abc"] == before
        without_caches(table)
    play_rounds(table, 1)
    verify_journal(table.config.journal_path, archive_dirs=[tmp_path / "archives"])


def test_a_debt_stands_and_an_archived_round_is_not_corrected(virtual, tmp_path):
    table = virtual()
    table.bet("b", "1", 100)
    play_rounds(table, 3)
    table.do(CashOut, PLATFORM, player="b")
    table.do(Correct, round=1, result={"pocket": "2"}, reason="video")
    overtaken = Correct(id="overtaken", round=2, result=None, reason="video")
    overtaken.figures = work_out_correction(overtaken, table.engine.journal)
    file = archive_rounds(table.config, 3, tmp_path / "archives").file
    with refused("archived"):
        overtaken.run(table.engine.table, None)
    without_caches(table)
    assert table.balance("b") == -3600
    with pytest.raises(
        Exception, match=f"Round 2 is sealed in the archive {file.name}, and can no longer be"
    ):
        table.do(Correct, round=2, result=None, reason="video")
    with refused("archived"):
        table.do(PreviewCorrection, round=1, result=None)
    table.do(Correct, round=3, result={"pocket": "0"}, reason="video")
    (correction, _) = table.events_of("round_corrected")
    assert verify_journal(table.config.journal_path).taken_on_trust == [correction["seq"]]
    assert verify_journal(table.config.journal_path, archive_dirs=[file.parent]).taken_on_trust == []


def test_rounds_stay_while_their_stakes_are_in_prison(virtual, tmp_path):
    table = virtual(roulette={"zero_rule": "en_prison"})
    play_rounds(table, 2)
    table.bet("b", "red", 500, id="x")
    table.spin("0")
    table.decide("x", "prison")
    table.wait_for("betting")
    done = archive_rounds(table.config, 4, tmp_path / "archives")
    assert (done.last_round, done.remark[:32]) == (2, "Round 3 stays, because stakes fr")
    without_caches(table)
    assert holdings(table, "b") == (99_500, 0, 500)
    play(table, "1")
    assert (holdings(table, "b"), paid(table, "x")) == ((100_000, 0, 0), ("freed", 500))
    assert archive_rounds(table.config, 6, tmp_path / "archives").last_round == 5


def test_verify_names_a_file_that_is_missing_or_changed(twice):
    config, folder, (first, second) = twice
    whole = second.read_bytes()
    flipped = whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]
    for other in (flipped, whole[:-1], whole + b"\0", b"", first.read_bytes()):
        second.unlink()
        second.write_bytes(other)
        with pytest.raises(JournalError, match=f"{second.name} is needed, and this copy has been changed"):
            verify_journal(config.journal_path, archive_dirs=[folder])
    with reading(config.journal_path, [folder]) as journal, pytest.raises(JournalError, match=second.name):
        journal.recall(5)
    second.unlink()
    with pytest.raises(ArchiveNeeded, match=f"{second.name} is needed, and is missing from"):
        verify_journal(config.journal_path, archive_dirs=[folder])
    (elsewhere := folder / "elsewhere").mkdir()
    (elsewhere / second.name).write_bytes(whole)
    assert verify_journal(config.journal_path, archive_dirs=[folder, elsewhere]).first_checked == 1


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM archived_bets WHERE id = 'bet-2-0'",
        "DELETE FROM archived_requests WHERE id = 'in-5'",
        "DELETE FROM archives WHERE last_round = 3",
        "DELETE FROM archives WHERE last_round = 7",
        "UPDATE archives SET state = replace(state, '\"a\":', '\"z\":')",
        "UPDATE archived_blocks SET outlines = substr(outlines, 2)",
        "UPDATE rounds SET result = NULL WHERE round = 2",
        "DROP TRIGGER events_stay; UPDATE events SET body = replace(body, '-1', '-2') WHERE seq = 1",
        "PRAGMA user_version = 1",
    ],
)
def test_verify_finds_a_change_to_what_the_journal_keeps(twice, change):
    config, folder, _ = twice
    sql(config.journal_path, change)
    for folders in ([], [folder]):
        with pytest.raises(JournalError):
            verify_journal(config.journal_path, archive_dirs=folders)


def test_verify_finds_an_archived_id_that_is_used_again(twice):
    config, folder, _ = twice
    slip = {"id": "bet-2-0", "player": "a", "on": "1", "stake": 100}
    append_raw(config.journal_path, type="bets_accepted", round=13, by="p", count=1, bets=[slip])
    sql(
        config.journal_path, "DROP TRIGGER events_stay; UPDATE events SET round = 13 WHERE body LIKE '%-2-0%'"
    )
    for folders in ([], [folder]):
        with pytest.raises(JournalError, match="uses an id that an"):
            verify_journal(config.journal_path, archive_dirs=folders)


def test_a_head_in_an_archive_is_checked_or_its_file_is_named(twice):
    config, folder, (first, _) = twice
    with pytest.raises(ArchiveNeeded, match=first.name):
        verify_journal(config.journal_path, {5: "0" * 64})
    with pytest.raises(JournalError, match="record 5: differs from the head"):
        verify_journal(config.journal_path, {5: "0" * 64}, [folder])


def test_only_what_is_archived_can_be_deleted(twice):
    for statement in ("events WHERE round = 9", "events WHERE seq = 1", "archived_blocks"):
        with pytest.raises(apsw.ConstraintError, match="append-only"):
            sql(twice[0].journal_path, f"DELETE FROM {statement}")


def test_refusals_change_nothing(past, tmp_path):
    config, folder = past.copy_to(tmp_path)

    def refuses(words, before_round=8, config=config, into=folder):
        with pytest.raises(UserError, match=words):
            archive_rounds(config, before_round, into)

    refuses("only reached round 13", 15)
    refuses("cannot be made: No such file", into=tmp_path / "not mounted" / "archives")
    refuses("is no folder", into=tmp_path / "table.toml")
    crowded = config.table.model_copy(update={"min_free_mb": 10**9})
    refuses("less than table.min_free_mb", config=config.model_copy(update={"table": crowded}))
    with lock_journal(config.table.state_dir):
        refuses("is being archived or restored")
    sql(config.journal_path, "DROP TABLE acts")
    with lock_state_dir(config.table.state_dir):
        refuses("already running")
    assert past.check_whole(config, folder) == 3
    sql(
        config.journal_path, "DROP TRIGGER events_stay; UPDATE events SET body = body || ' ' WHERE round = 12"
    )
    refuses("nothing was archived: record .*: does not match its hash")
    assert len(list(folder.iterdir())) == 1


def test_a_released_journal_shrinks_once_its_table_is_stopped(tmp_path):
    config, folder = Past(tmp_path / "past", released=True).copy_to(tmp_path / "copy")
    with lock_state_dir(config.table.state_dir):
        assert not archive_rounds(config, 14, folder).shrunk
    again = archive_rounds(config, 14, folder)
    assert (again.file, again.shrunk, again.first_round) == (None, True, 13)
    assert again.bytes_after < again.bytes_before


def test_backups_from_before_and_after_archiving_are_restored(past, tmp_path):
    config, folder = past.copy_to(tmp_path)
    earlier, _ = back_up(config, tmp_path / "earlier.db")
    file = archive_rounds(config, 8, folder).file
    later, _ = back_up(config, tmp_path / "later.db")
    for backup, last_round in ((later, 7), (earlier, 3)):
        restore_backup(config, backup)
        verified = verify_journal(config.journal_path, archive_dirs=[folder])
        assert (verified.state.ledger.balances, verified.archives[-1].last_round) == (
            past.balances,
            last_round,
        )
    assert archive_rounds(config, 8, folder).file == file


def test_the_manuals_script_checks_the_chain_through_archives(past, twice, monkeypatch):
    config, folder, files = twice
    lines = [json.loads(line) for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]
    assert [line["event"] for line in lines] == [json.loads(body) for body in past.bodies[: len(lines)]]
    manual = (Path(__file__).parents[4] / "docs/reference/journal.md").read_text()
    monkeypatch.chdir(config.table.state_dir)
    folder.rename("archives")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], names)
    assert names["previous"] == verify_journal(config.journal_path).head


def test_the_commands_say_what_they_did_and_what_they_need(past, tmp_path):
    _, folder = past.copy_to(tmp_path)
    table = ("--config", tmp_path / "table.toml")
    (first,) = folder.iterdir()
    done = tableside("archive", *table, "--before-round", 14, folder)
    assert "Sealed rounds 4 to 12" in done.stdout and "Round 13 stays" in done.stdout
    assert done.stderr == ""  # no progress, since this is no terminal
    assert re.search(r"from record \d\d+, which opens round 13", tableside("verify", *table).stdout)
    assert "from record 1, through 2 archives" in tableside("verify", *table, "--archive", folder).stdout
    assert first.name in tableside("export", "bets", *table, status=1).stderr
    assert tableside("export", "bets", *table, "--archive", folder).stdout.count("\n") == 1 + 12 * 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "task"),
    [
        ("verify", "Verifying"),
        ("backup copy.db", "Verifying"),
        ("export bets --archive archives -o bets.csv", "Exporting"),
        ("archive --before-round 9 archives", "Deleting"),
    ],
)
def test_a_terminal_is_shown_progress(past, tmp_path, words, task):
    past.copy_to(tmp_path)
    ours, theirs = pty.openpty()
    command = [BIN / "tableside", *words.split(), "--config", "table.toml"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # which is how a terminal ends
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0
    assert task in shown.decode()


def test_beside_a_running_table(past, tmp_path):
    config, folder = past.copy_to(tmp_path)
    given = tmp_path / "given"
    reads = ["rounds/5", "rounds/5/bets", "bets/bet-5-1", "rounds?player=a&before=8"]
    with LiveTable(tmp_path, table={"archive_dir": str(given)}) as table, ThreadPoolExecutor() as pool:
        table.wait_for("betting")
        before = [table.get(f"/v1/{path}") for path in reads]
        log, feed = table.get("/v1/log"), table.get("/v1/transfers?after=oldest")
        archiving, bought = pool.submit(archive_rounds, config, 8, folder), table.balance("a")
        while not archiving.done():
            table.buy_in("a", 1)
            bought += 1
        first, second = sorted(folder.iterdir())
        assert archiving.result().file == second
        assert (table.balance("a"), table.view["fault"]) == (bought, None)

        def needs(file, path, **headers):
            reply = table.http.get(f"/v1/{path}", headers=table.headers("supervisor") | headers)
            assert (reply.status_code, reply.json()["error"]) == (410, "archived")
            assert file.name in reply.json()["message"]

        for path in reads:
            needs(second, path)
        needs(first, "transfers")
        needs(first, "events", **{"Last-Event-ID": "3"})
        assert table.get("/v1/log") == log
        assert len(table.get("/v1/rounds?limit=200")["rounds"]) == table.view["round"]
        assert table.get("/v1/rounds?player=a")["next"] == 8
        assert table.get(f"/v1/transfers?after={feed['next']}")["transfers"] == []
        assert table.get("/v1/transfers?after=oldest")["transfers"][0]["round"] == 8

        folder.rename(given)
        assert [table.get(f"/v1/{path}") for path in reads] == before
        assert table.get("/v1/transfers")["transfers"][-len(feed["transfers"]) :] == feed["transfers"]
        with table.events(after=3) as events:
            assert [next(events)["seq"] for _ in past.bodies[3:]] == list(range(4, len(past.bodies) + 1))
        token = table.post("platform", "/v1/player-tokens", player="a")["token"]
        with table.events(token, after=3) as events:
            mine = (event["round"] for event in events if event["type"] == "bought_in")
            assert [next(mine) for _ in range(12)] == list(range(1, 13))

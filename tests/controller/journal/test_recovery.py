from contextlib import closing
from pathlib import Path

import pytest

from controller.journal import writer
from controller.journal.records import JournalError
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from drivers.errors import ConfigError
from simulators.virtual import VirtualTable
from tests.support.play import holdings, play
from tests.support.sql import sql

RELEASED = sorted(Path(__file__).parent.glob("format-*.sql"))


def test_commits_are_durable(tmp_path):
    with closing(Journal(tmp_path / "journal.db")) as journal:
        assert journal.db.execute("PRAGMA synchronous").fetchone() == (2,)
        assert journal.db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_start_reads_only_what_follows_the_snapshot(virtual, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 4000)
    table = virtual(roulette={"zero_rule": "en_prison"})
    table.bet("a", "red", 500, id="x")
    table.spin("0")
    table.decide("x", "prison")
    for _ in range(12):
        table.wait_for("betting")
        play(table, "0")
    recent, replayed, replay = table.view["recent"], [], writer.replay
    monkeypatch.setattr(writer, "replay", lambda *given: replayed.append(given) or replay(*given))
    table.restart()
    assert len(replayed) < 20 < len(table.events) / 3
    assert (holdings(table), table.view["recent"]) == ((99_500, 0, 500), recent)


def test_a_damaged_snapshot_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
    with VirtualTable(tmp_path) as table:
        table.buy_in("a", 777)
        table.step()
        table.engine.journal.db.execute("UPDATE snapshot SET state = replace(state, '777', '999')")
        table.restart()
        assert table.balance("a") == 777


@pytest.mark.parametrize("change", [{"currency": "USD"}, {"id": "another"}])
def test_what_is_fixed_for_a_journals_life(tmp_path, change):
    with VirtualTable(tmp_path) as table, pytest.raises(ConfigError, match=f"table.{next(iter(change))}"):
        table.restart(table=change)


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 3", "has format 3"), ("PRAGMA application_id = 0", "not a tableside")],
)
def test_a_journal_of_another_kind_is_left_alone(tmp_path, statement, message):
    path = tmp_path / "journal.db"
    with closing(Journal(path)) as journal:
        journal.db.execute(statement)
    before = path.read_bytes()
    with pytest.raises(JournalError, match=message):
        Journal(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "journal.db"
    path.write_text("notes" * 100)
    with pytest.raises(JournalError, match="not a database"):
        Journal(path)
    assert path.read_text() == "notes" * 100


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_journals_of_every_released_format_open_whole(tmp_path, dump):
    path = tmp_path / "journal.db"
    sql(path, dump.read_text())
    with closing(Journal(path)) as journal:
        state = journal.load_state()
    assert state.round >= 3
    assert verify_journal(path).state.ledger.balances == state.ledger.balances

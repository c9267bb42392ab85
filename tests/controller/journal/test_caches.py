"""Snapshots and look-up tables are caches, and records are read whole or not at all."""

import json
import socket
from contextlib import closing

import msgspec
import pytest

from controller.cli.data.export import export
from controller.core.commands.money import BuyIn
from controller.journal import caches, reader, snapshot, writer
from controller.journal.feed import Feed
from controller.journal.reader import reading
from controller.journal.records import BadRecord, chain
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from simulators.live import LiveTable
from simulators.virtual import PLATFORM, VirtualTable
from tests.controller.journal.test_recovery import RELEASED
from tests.support.play import paid, play, refused
from tests.support.sql import sql

OTHER_SHAPES = [
    "ALTER TABLE bets ADD COLUMN later INTEGER",
    "DROP TABLE requests",
    "ALTER TABLE rounds RENAME COLUMN status TO state",
    "DROP TABLE snapshot; CREATE TABLE snapshot (anything)",
]


def append_raw(path, **fields):
    with closing(Journal(path)) as journal:
        seq, previous = journal.head()
        event = {"seq": seq + 1, "round": 2, "at": "", **fields}
        body = json.dumps(event)
        row = (seq + 1, event["type"], 2, chain(previous, body.encode()), body)
        journal.db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
    with VirtualTable(tmp_path) as table:
        table.open()
        table.do(BuyIn, PLATFORM, id="in", player="a", amount=1000)
        table.bet("a", "17", 100, id="x")
        play(table, "17")
        yield table


@pytest.mark.parametrize("change", OTHER_SHAPES)
def test_look_ups_of_another_shape_are_built_again(table, tmp_path, change):
    path = table.config.journal_path
    sql(path, change)
    assert verify_journal(path).state.ledger.balance("free", "a") == 4500
    export("bets", tmp_path / "table.toml", tmp_path / "bets.csv")
    assert "1,x,a,17,100,100,,won,3600" in (tmp_path / "bets.csv").read_text()
    table.restart()
    assert caches.are_current_schema(table.engine.journal.db)
    assert paid(table, "x") == ("won", 3600)
    with refused("id_conflict"):
        table.do(BuyIn, PLATFORM, id="in", player="a", amount=5)
    verify_journal(path)


def test_a_rebuild_that_is_cut_short_changes_nothing(table, monkeypatch):
    def die(task, done, total):
        raise KeyboardInterrupt

    path = table.config.journal_path
    sql(path, OTHER_SHAPES[0])
    monkeypatch.setattr(reader, "PROGRESS_EVERY_BYTES", 1000)
    with pytest.raises(KeyboardInterrupt):
        Journal(path, die)
    with reading(path) as journal:
        assert journal.db.execute("SELECT id, later FROM bets").fetchall() == [("x", None)]


def test_a_snapshot_of_another_shape_is_passed_over(table, monkeypatch):
    assert snapshot.load(table.engine.journal)[0] > 0
    monkeypatch.setattr(snapshot, "_shape", lambda game: "that of a later release")
    assert snapshot.load(table.engine.journal) == (0, None)
    verify_journal(table.config.journal_path)
    table.restart()
    assert table.balance("a") == 4500


def test_a_long_rebuild_shows_its_progress_and_feeds_the_watchdog(table, tmp_path, monkeypatch):
    for number in range(8):
        bets = [{"id": f"{number}-{n:0120}", "player": "a", "on": "0", "stake": 1} for n in range(1000)]
        append_raw(table.config.journal_path, type="notice", code="long", message=str(bets))
    sql(table.config.journal_path, OTHER_SHAPES[1])
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(tmp_path / "notify"))
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        with LiveTable(tmp_path) as live:
            told = systemd.recv(1000).decode().splitlines()
            assert live.balance("a") == 4500
    assert told[:2] == ["WATCHDOG=1", "EXTEND_TIMEOUT_USEC=60000000"]
    assert told[2].startswith("STATUS=Building the look-up tables: record ")
    assert "Building the look-up tables: record " in live.log_path.read_text()


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "jackpot_paid", "player": "a", "amount": 5},
        {"type": "bought_in", "player": "a", "amount": 5, "by": "p", "fee": 1},
    ],
)
def test_an_event_or_field_that_this_release_does_not_know_stops_it(table, fields):
    append_raw(table.config.journal_path, **fields)
    said = r"is an event that this release does not know \(.*(jackpot_paid|fee).*A later release"
    with pytest.raises(BadRecord, match=said):
        verify_journal(table.config.journal_path)
    with pytest.raises(BadRecord, match=said):
        table.restart()


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_record_loses_and_gains_nothing_by_being_typed(tmp_path, dump):
    sql(tmp_path / "journal.db", dump.read_text())
    with reading(tmp_path / "journal.db") as journal:
        records = list(journal.records_after(0))
    assert len(records) > 15
    assert [msgspec.to_builtins(each.event) for each in records] == [
        json.loads(each.body) for each in records
    ]


@pytest.mark.parametrize("in_memory", [0, 3, 100])
def test_a_follower_gets_each_record_once_from_memory_or_the_disk(table, in_memory):
    path = table.config.journal_path
    with reading(path) as journal:
        records = list(journal.records_after(0))
    feed = Feed(path, head=len(records))
    if in_memory:
        feed.publish(records[-in_memory:])
    kinds = (type(records[1].event), type(records[-1].event))
    for only, after in [((), 0), ((), 4), (kinds, 0)]:
        tail, read = feed.follow(after, only), []
        while tail.lag:
            read += tail.read(2)
        wanted = [each for each in records[after:] if not only or isinstance(each.event, only)]
        assert [each.hash for each in read] == [each.hash for each in wanted]

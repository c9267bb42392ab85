"""Each test tampers with a copy of one good journal."""

import json
import shutil
from contextlib import closing

import apsw
import pytest

from controller.core.commands.money import CashOut
from controller.core.commands.staff import Correct
from controller.journal import writer
from controller.journal.database import connect
from controller.journal.records import GENESIS, BadRecord, JournalError, chain
from controller.journal.verify import verify_journal
from simulators.virtual import VirtualTable
from tests.support.play import play
from tests.support.sql import sql


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    with VirtualTable(tmp_path_factory.mktemp("good")) as table, pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
        table.open()
        table.buy_in("a", 10_000)
        table.bet("a", "17", 100)
        table.spin("5", "short_spin")
        play(table, "17")
        patch.undo()
        table.do(Correct, round=1, result={"pocket": "20"}, reason="video")
        table.do(CashOut, player="a")
        play(table, "3")
    return table.config.journal_path


class JournalCopy:
    def __init__(self, path):
        self.path = path
        self.sql("DROP TRIGGER events_stay")
        self.sql("DROP TRIGGER events_last")
        self.events = [json.loads(body) for (body,) in self.sql("SELECT body FROM events ORDER BY seq")]

    def sql(self, statement, *values):
        return sql(self.path, statement, *values)

    def first(self, kind):
        return next(event for event in self.events if event["type"] == kind)

    def forge_chain(self):
        self.sql("DELETE FROM events")
        self.sql("DELETE FROM snapshot")
        previous = GENESIS
        for seq, event in enumerate(self.events, 1):
            event["seq"] = seq
            body = json.dumps(event)
            previous = chain(previous, body.encode())
            self.sql(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                seq,
                event["type"],
                event["round"],
                previous,
                body,
            )

    def first_bad(self, noted=None):
        with pytest.raises(BadRecord) as caught:
            verify_journal(self.path, noted)
        return caught.value.seq


@pytest.fixture
def copy(good, tmp_path):
    return JournalCopy(shutil.copyfile(good, tmp_path / "journal.db"))


def test_the_journal_refuses_changes(good):
    with closing(connect(good)) as db:
        for statement in ("DELETE FROM events", "UPDATE events SET round = 9"):
            with pytest.raises(apsw.ConstraintError, match="append-only"):
                db.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = replace(body, '10000', '90000') WHERE seq = 4",
        "UPDATE events SET body = x'ff' WHERE seq = 4",
        "UPDATE events SET type = 'notice' WHERE seq = 4",
        "UPDATE events SET hash = 'x' WHERE seq = 4",
        "DELETE FROM events WHERE seq = 4",
        "UPDATE events SET (body, hash) = (SELECT body, hash FROM events WHERE seq = 5) WHERE seq = 4",
    ],
)
def test_a_record_changed_removed_or_moved_is_named(copy, statement):
    assert copy.first("bought_in")["seq"] == 4
    copy.sql(statement)
    assert copy.first_bad() == 4


FORGERIES = {
    "round_settled": lambda event: event["payouts"].update(a=7200),
    "result": lambda event: event["result"].update(pocket="34"),
    "no_spin": lambda event: event.update(reason="ball_lost"),
    "bets_accepted": lambda event: event["bets"][0].update(stake=10_001),
    "cashed_out": lambda event: event.update(amount=50_000),
    "round_corrected": lambda event: event["reversed"].update(a=0),
    "bought_in": lambda event: event.pop("amount"),
}


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_forgery_with_a_sound_chain_is_caught_by_the_rules(copy, kind):
    FORGERIES[kind](copy.first(kind))
    copy.forge_chain()
    assert copy.first_bad() == copy.first(kind)["seq"]


def test_a_result_from_a_short_spins_evidence_is_caught(copy):
    copy.first("pocket_read")["evidence"] = copy.first("no_spin")["evidence"]
    copy.forge_chain()
    assert copy.first_bad() == copy.first("pocket_read")["seq"]


def test_a_result_without_the_croupiers_word_is_caught(copy):
    copy.events.remove(copy.first("dolly_placed"))
    copy.forge_chain()
    assert copy.first_bad() == copy.first("result")["seq"]


def test_a_bet_moved_to_after_the_close_is_caught(copy):
    bet = copy.first("bets_accepted")
    copy.events.remove(bet)
    copy.events.insert(copy.first("bets_closed")["seq"], bet)
    copy.forge_chain()
    assert copy.first_bad() == bet["seq"]


def test_a_noted_head_catches_a_rewritten_chain(copy):
    before = verify_journal(copy.path)
    copy.first("table_opened")["by"] = "somebody else"
    copy.forge_chain()
    copy.sql("UPDATE acts SET author = 'somebody else' WHERE kind = 'table'")
    assert verify_journal(copy.path).head != before.head
    assert copy.first_bad({before.records: before.head}) == before.records


def test_a_noted_head_catches_a_cut_tail(copy):
    before = verify_journal(copy.path)
    copy.sql("DELETE FROM events WHERE seq = ?", before.records)
    assert copy.first_bad({before.records: before.head}) == before.records


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE bets SET stake = 1000",
        "DELETE FROM requests",
        "DELETE FROM acts WHERE kind = 'correction'",
        """UPDATE rounds SET result = '{"pocket":"17"}' WHERE round = 1""",
        "INSERT INTO tokens VALUES ('x', 'a', '2999')",
        "UPDATE snapshot SET state = replace(state, '13500', '99999')",
    ],
)
def test_a_changed_look_up_table_or_snapshot_is_caught(copy, statement):
    copy.sql(statement)
    with pytest.raises(JournalError, match=r"changed|snapshot"):
        verify_journal(copy.path)

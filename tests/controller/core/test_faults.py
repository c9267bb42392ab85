import apsw
import pytest

from controller.core.commands.base import Command
from controller.core.commands.staff import Close, NoMoreBets, Open, Resume
from controller.core.events import BoughtIn
from controller.games.roulette.commands import PlaceDolly
from controller.runtime.engine import Request
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.play import holdings, play, refused

AUTO = {"resume": "auto"}


def fault(table):
    return (table.view["fault"] or {}).get("code")


def test_a_new_table_is_closed_and_waits_for_its_device_without_a_fault(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.unplug()
        table.wait(30)
        assert (table.phase, fault(table), table.view["waiting_for"]["code"]) == ("closed", None, "port_lost")
        with refused("not_ready"):
            table.do(Open)


def test_an_unplugged_wheel_gives_stakes_back_and_locks_the_table(virtual):
    table = virtual()
    table.bet("a", "voisins", 100)
    table.unplug()
    assert (fault(table), holdings(table)) == ("device_lost", (100_000, 0, 0))
    with refused("not_ready"):
        table.do(Resume)
    table.plug()
    table.wait(30)
    table.restart()
    table.wait(30)
    assert (fault(table), table.bet("a", "17", 100)["status"]) == ("device_lost", "refused")
    table.resume()
    assert (table.phase, table.view["round"]) == ("betting", 2)


def test_five_seconds_of_silence_is_a_fault(virtual):
    table = virtual()
    table.muted = True
    table.wait(4.5)
    assert fault(table) is None
    table.wait(0.75)
    assert fault(table) == "silent"


def test_bets_left_closed_for_two_minutes(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    table.do(NoMoreBets)
    table.wait(119)
    assert fault(table) is None
    table.wait(1)
    assert (fault(table), table.balance("a")) == ("no_launch", 100_000)


@pytest.mark.parametrize(
    ("staked", "closed", "resumes"), [(True, False, True), (False, True, True), (True, True, False)]
)
def test_auto_resume_is_no_way_out_of_a_losing_round(virtual, staked, closed, resumes):
    table = virtual(table=AUTO)
    if staked:
        table.bet("a", "17", 100)
    if closed:
        table.do(NoMoreBets)
    table.unplug()
    table.wait(5)
    assert table.view["fault"]["needs_supervisor"] != resumes
    table.plug()
    table.wait(5)
    assert table.phase == ("betting" if resumes else "fault")


def test_a_restart_with_bets_down_is_a_fault(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    table.restart()
    assert (fault(table), holdings(table)) == ("restart", (100_000, 0, 0))


def test_a_restart_without_bets_or_device_is_none(virtual):
    table = virtual()
    table.plugged = False
    table.restart()
    table.wait(60)
    assert (table.phase, fault(table)) == ("waiting", None)
    table.plug()
    table.wait_for("betting")


def test_closing_takes_effect_after_the_round(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    table.do(Close)
    table.spin("17")
    table.wait_for("closed")
    assert (table.view["round"], table.balance("a")) == (1, 103_500)
    table.unplug()
    assert (table.phase, fault(table)) == ("closed", None)


def test_opening_cancels_a_close(virtual):
    table = virtual()
    table.do(Close)
    table.do(Open)
    play(table, "3")
    assert table.view["round"] == 2


def test_stopping_gives_back_open_bets(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    table.engine.stop()
    table.step()
    assert (table.engine.stopped, table.balance("a")) == (True, 100_000)
    table.restart()
    table.wait_for("betting")


@pytest.mark.parametrize("spun", [True, False])
def test_stopping_waits_a_minute_for_a_round_whose_stakes_are_closed(virtual, spun):
    table = virtual(table=AUTO)
    table.bet("a", "17", 100)
    table.do(NoMoreBets)
    table.engine.stop()
    table.wait(1)
    assert not table.engine.stopped
    if spun:
        table.spin("17")
    table.wait(60)
    assert table.engine.stopped
    assert (table.balance("a"), fault(table)) == ((103_500, None) if spun else (100_000, "shutdown"))


def test_no_round_opens_below_the_free_space_floor(virtual):
    table = virtual()
    table.free_bytes = 99 * 2**20
    table.spin("1")
    table.wait(10)
    assert (fault(table), table.view["round"]) == ("disk_full", 1)
    with refused("not_ready"):
        table.do(Resume)
    table.free_bytes = 100 * 2**20
    table.resume()
    assert table.phase == "betting"


def test_a_journal_that_cannot_be_written_tells_nobody_anything(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    table.engine.journal.db.execute("PRAGMA query_only = ON")
    table.spin("17")
    with refused("journal_failed"):
        table.buy_in("a", 1)
    assert (fault(table), table.events_of("result"), holdings(table)) == (
        "journal_failed",
        [],
        (99_900, 100, 0),
    )
    table.engine.journal.db.execute("PRAGMA query_only = OFF")
    table.wait(2)
    assert (fault(table), holdings(table)) == ("journal_failed", (100_000, 0, 0))
    assert table.view["fault"]["needs_supervisor"]


def test_a_commit_that_fails_yet_reaches_the_disk_is_honoured_once(virtual, monkeypatch):
    table = virtual()
    table.bet("a", "17", 100)
    table.wheel.spin("17")
    table.wait_for("confirming")
    journal = table.engine.journal

    def commit_then_fail():
        monkeypatch.undo()
        journal.commit()
        raise apsw.IOError("disk I/O error")

    monkeypatch.setattr(journal, "commit", commit_then_fail)
    with refused("journal_failed"):
        table.do(PlaceDolly, pocket="17")
    table.wait(2)
    assert (table.balance("a"), len(table.events_of("round_settled"))) == (103_500, 1)


def test_a_bug_in_mid_command_leaves_nothing_of_it(virtual):
    table = virtual()

    class HalfDone(Command):
        def run(self, table, by):
            table.emit(BoughtIn(player="a", amount=5, by=by.name))
            raise KeyError("a bug")

    request = Request(HalfDone(), PLATFORM)
    table.step(request)
    table.wait(2)
    assert request.answer.status == 503
    assert (fault(table), table.balance("a")) == ("internal_error", 100_000)

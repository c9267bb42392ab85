"""The floor page's hold is the takings now less those at the day's start, and must be the report's."""

from contextlib import closing
from datetime import date

from controller.core.actors import Actor
from controller.core.commands.queries import ReadTakings
from controller.core.commands.staff import Correct
from controller.journal.reader import open_reader
from controller.reports.accounts import takings_at
from tests.support.play import play

SUPERVISOR = Actor("pit", "supervisor")


def test_the_hold_is_the_reports_through_prison_a_new_day_and_a_correction(virtual, report_of, set_clock):
    table = virtual(roulette={"zero_rule": "en_prison"}, wheel={"driver": "cammegh"})

    def holds(day):
        days = table.config.gaming_days
        with closing(open_reader(table.config.journal_path)) as journal:
            opening = takings_at(journal, days, days.start_of(date.fromisoformat(day)))
        return table.do(ReadTakings, SUPERVISOR)["takings"] - opening, report_of(table, day)["hold"]

    table.bet("a", "red", 7400, id="red")
    table.bet("b", "17", 100)
    assert table.do(ReadTakings, SUPERVISOR) == {"players": 2, "staked": 7500, "takings": 0}
    table.spin("0")
    table.decide("red", "prison")
    table.wait_for("betting")
    assert holds("2027-01-15") == (7500, 7500)

    set_clock(table, "2027-01-16T10:00Z")
    assert holds("2027-01-16") == (0, 0)
    table.bet("b", "2", 200)
    play(table, "1")
    assert holds("2027-01-16") == (-7200, -7200)
    table.do(Correct, SUPERVISOR, round=2, result={"pocket": "2"}, reason="video")
    assert holds("2027-01-16") == (-7000, -7000)

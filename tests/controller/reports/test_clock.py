"""Gaming days on a computer whose clock is sometimes wrong."""

from contextlib import closing
from datetime import date, datetime

import pytest

from controller.journal import writer
from controller.journal.reader import open_reader
from controller.journal.verify import verify_journal
from controller.reports.cache_check import check_and_fill
from controller.reports.report import make_report
from controller.tools.data import rows
from controller.tools.data.archive import archive_rounds
from simulators import virtual

MARCH = {"2027-03-01T09:00": 501, "2027-03-02T09:00": 502, "2027-03-03T09:00": 503}
LATER = datetime.fromisoformat("2040-01-01T00:00Z").timestamp()


class Computer:
    """A Red Dog table whose player loses every hand, so each stake can be found again in a day's handle."""

    def __init__(self, folder, monkeypatch, first_boot):
        self.archives, clock = folder / "archives", virtual.VirtualClock()
        clock.epoch = datetime.fromisoformat(f"{first_boot}Z").timestamp()
        monkeypatch.setattr(virtual, "VirtualClock", lambda: clock)
        self.table = virtual.VirtualTable(folder, "red_dog", table={"min_free_mb": 0})
        self.table.open()
        self.table.buy_in("a", 100_000)

    def set_clock(self, stamp):
        self.table.clock.epoch = datetime.fromisoformat(f"{stamp}Z").timestamp() - self.table.clock.now

    def play(self, stakes, boot=False):
        for stamp, stake in stakes.items():
            self.set_clock(stamp)
            if boot:
                self.table.restart()
                self.table.wait_for_device()
            self.table.wait_for("betting")
            self.table.bet("a", "ante", stake)
            self.table.deal("9C", "JD", "2S")

    def days(self, first="2027-01-01", last="2027-12-31"):
        """The days that have a handle. A report of its own, the cache and an export must agree on each."""
        config = self.table.config
        with closing(open_reader(config.journal_path, [self.archives])) as journal:
            asked, state_dir = (*map(date.fromisoformat, (first, last)), LATER), config.table.state_dir
            whole = make_report(journal, config.gaming_days, *asked)
            assert make_report(journal, config.gaming_days, *asked, state_dir=state_dir) == whole
            assert check_and_fill(journal, config.gaming_days, state_dir) == []
            played = {each["day"][5:]: each for each in whole["days"] if each["handle"]}
            for each in played.values():
                day = date.fromisoformat(each["day"])
                assert make_report(journal, config.gaming_days, day, day, LATER)["days"] == [each]
                span = rows.Span(0, 10**9).within(journal, config.gaming_days, day, day)
                bets = rows.bets(journal, span, lambda *_: None)
                assert sum(bet["amount"] for bet in bets) == each["handle"]
        return played

    def handles(self, *days):
        return {day: figures["handle"] for day, figures in self.days(*days).items()}


@pytest.fixture
def computer(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
    made = []
    yield lambda first_boot: made.append(Computer(tmp_path, monkeypatch, first_boot)) or made[0]
    made[0].table.engine.journal.close()
    verify_journal(made[0].table.config.journal_path)


@pytest.mark.parametrize("boot", [True, False])
@pytest.mark.parametrize(
    "wrong",
    ["2027-02-17T09:00", "2027-03-02T12:00", "2026-11-20T09:01", "2026-01-25T09:00", "1970-01-01T00:00"],
)
def test_a_clock_that_is_behind_changes_no_closed_day(computer, wrong, boot):
    pit = computer("2026-11-20T09:00")
    pit.play(MARCH)
    closed = pit.days()
    assert {day: each["handle"] for day, each in closed.items()} == {"03-01": 501, "03-02": 502, "03-03": 503}

    pit.play({wrong: 700}, boot)
    assert pit.days() == closed

    pit.play({"2027-03-05T09:00": 505, "2027-03-06T09:00": 506}, boot)
    assert pit.days(last="2027-03-04") == closed
    assert pit.handles("2027-03-04") == {"03-05": 700 + 505, "03-06": 506}


@pytest.mark.parametrize(
    "before",
    [
        {"2027-03-03T09:00": 503},
        {"2027-02-14T09:00": 514, **MARCH},
    ],
    ids=["the only day of play", "after a closure as long as the error"],
)
def test_a_closure_is_not_taken_for_a_leap_of_the_clock(computer, before):
    pit = computer("2026-11-20T09:00")
    pit.play(before)
    closed = pit.days()
    pit.play({"2027-02-17T09:00": 700}, boot=True)
    assert pit.days() == closed != {}


def test_a_wrong_year_does_not_take_a_young_journal_for_a_leap(computer):
    pit = computer("2030-03-01T08:00")
    pit.play({"2030-03-01T09:00": 501, "2030-03-09T09:00": 509})
    closed = pit.days("2030-03-01", "2030-03-31")
    pit.play({"2029-03-10T09:00": 700}, boot=True)
    assert pit.days("2030-03-01", "2030-03-31") == closed != {}


@pytest.mark.parametrize(
    "wrong",
    [
        {"2036-02-07T09:00": 1200},
        {"2036-02-07T09:00": 600, "2036-06-12T09:00": 600},
        {"2036-02-07T09:00": 600, "1970-01-01T00:00": 600},
        {"2036-02-07T09:00": 600, "2045-01-01T00:00": 600},
    ],
)
def test_after_a_first_boot_in_2036_rounds_count_on_their_true_day(computer, wrong):
    pit = computer("2036-02-07T06:28")
    pit.play(wrong)
    pit.play(MARCH, boot=True)
    assert pit.handles() == {"03-01": 1200 + 501, "03-02": 502, "03-03": 503}
    assert pit.handles("2036-01-01", "2036-12-31") == {}


@pytest.mark.parametrize("wrong", ["2027-03-08T09:00", "2027-04-04T09:00", "2028-03-04T09:00"])
def test_a_clock_that_leaps_ahead_and_is_mended(computer, wrong):
    pit = computer("2027-03-01T08:00")
    pit.play(MARCH)
    closed = pit.days()
    for day in (4, 5):  # the same mistake, made twice
        pit.play({wrong: 700, f"2027-03-0{day}T10:00": 500})
    assert pit.days(last="2027-03-03") == closed
    assert pit.handles("2027-03-04", "2028-03-03") == {"03-04": 1200, "03-05": 1200}
    assert pit.handles("2028-03-04", "2028-03-04") == {}


def test_a_clock_that_is_set_back_within_a_day_holds_nothing_up(computer):
    pit = computer("2027-03-01T08:00")
    pit.play({"2027-03-01T22:00": 500, "2027-03-01T09:00": 600})
    assert pit.handles() == {"03-01": 1100}


@pytest.mark.parametrize(
    ("first_boot", "stakes", "handles"),
    [
        ("2026-11-20T09:00", {**MARCH, "2027-02-17T09:00": 700}, [501, 502, 503, 700 + 505, 506]),
        ("2036-02-07T06:28", {"2036-02-07T09:00": 700, **MARCH}, [700 + 501, 502, 503, 505, 506]),
    ],
)
def test_archives_of_the_last_release_follow_the_same_rule(
    computer, monkeypatch, first_boot, stakes, handles
):
    pit = computer(first_boot)
    pit.play(stakes)
    config, state = pit.table.config, type(pit.table.engine.table.state)
    pit.table.engine.journal.close()
    with monkeypatch.context() as release, closing(writer.Journal(config.journal_path)) as journal:
        journal.db.execute("DROP TABLE daily_snapshots; DELETE FROM snapshot")
        snapshot, old = state.snapshot, {"latest": "2036", "leap": None, "disowned": []}
        release.setattr(state, "snapshot", lambda self: snapshot(self) | {"clock": old})
        archive_rounds(config, pit.table.view["round"], pit.archives)
    pit.play({"2027-03-05T09:00": 505, "2027-03-06T09:00": 506}, boot=True)
    assert list(pit.handles().values()) == handles
    verify_journal(config.journal_path, archive_dirs=[pit.archives])

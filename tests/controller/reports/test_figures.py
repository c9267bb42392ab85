"""Reports of small tables whose figures are worked out by hand."""

from contextlib import closing

import pytest

from controller.core.actors import Actor
from controller.core.commands.money import CashOut, Withdraw
from controller.core.commands.staff import Close, Correct, SignIn, Void
from controller.games.cards.commands import ConfirmShuffle, EnterCard
from controller.journal import writer
from controller.journal.database import connect
from controller.journal.records import BadRecord, chain
from controller.journal.verify import verify_journal
from drivers.errors import UserError
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.play import play

MONEY = "handle paid corrections hold"
BALANCES = "opening_balances money_in money_out closing_balances"


def pick(figures, names):
    return tuple(figures[name] for name in names.split())


def lose_a_hand(table, stake=500):
    table.wait_for("betting")
    table.bet("a", "ante", stake)
    table.deal("9C", "JD", "2S")


def test_a_stake_in_prison_is_paid_on_the_day_that_frees_it(virtual, report_of, set_clock):
    table = virtual(roulette={"zero_rule": "en_prison"}, wheel={"driver": "cammegh"})
    table.bet("a", "red", 7400, id="red")
    table.bet("b", "0", 370)
    table.bet("b", "17", 100, id="withdrawn")
    table.do(Withdraw, PLATFORM, bet="withdrawn")
    table.spin("0")
    table.decide("red", "prison")
    table.wait_for("betting")
    set_clock(table, "2027-01-16T10:00Z")
    play(table, "1")

    first, second = report_of(table, "2027-01-15", "2027-01-16")["days"]
    assert pick(first, f"{MONEY} theoretical_hold in_prison") == (7770, 13_320, 0, -5550, 100 + 10, 7400)
    assert pick(first, BALANCES) == (0, 200_000, 0, 205_550)
    assert pick(second, f"{MONEY} in_prison closing_balances") == (0, 7400, 0, -7400, 0, 212_950)
    assert (first["closed"], second["closed"]) == (True, False)


def test_a_correction_counts_when_it_is_made_and_for_the_rounds_croupier(virtual, report_of, set_clock):
    table = virtual("red_dog")
    table.do(SignIn, Actor("ann", "croupier"))
    table.deal("5S", "6H")
    table.wait_for("betting")
    table.bet("a", "ante", 1000, id="ante")
    table.deal("2S", "KH")
    table.decide("ante", "raise")
    table.misread()
    table.deal("7D")
    table.do(CashOut, PLATFORM, player="a")
    table.do(SignIn, Actor("bo", "croupier"))
    set_clock(table, "2027-01-16T10:00Z")
    closed = report_of(table)
    table.do(Correct, round=2, result={"cards": ["2S", "KH", "AD"]}, reason="video")

    assert report_of(table) == closed
    assert pick(closed, f"rounds {MONEY} theoretical_hold debts") == (2, 2000, 4000, 0, -2000, 32, 0)
    assert [pick(each, "croupier rounds hold misreads") for each in closed["croupiers"]] == [
        ("ann", 2, -2000, 1),
        ("bo", 0, 0, 0),
    ]
    today = report_of(table, "2027-01-16")
    assert pick(today, f"{MONEY} debts {BALANCES}") == (0, 0, -4000, 4000, 4000, 100_000, 0, 0, 96_000)
    assert pick(today["croupiers"][0], "croupier corrections") == ("ann", -4000)
    assert [pick(each, "kind round by reason amount") for each in today["exceptions"]] == [
        ("correction", 2, "pit-1", "video", -4000)
    ]


def test_baccarats_theoretical_hold_follows_each_bet_and_each_rounds_rules(virtual, report_of):
    table = virtual("baccarat", baccarat={"burn": "none"})
    table.do(ConfirmShuffle)
    for _ in range(2):
        table.wait_for("betting")
        table.bet("a", "banker", 50_000)
        table.bet("b", "tie", 10_000)
        table.reload(baccarat={"commission": "ez"})
        table.deal("2S", "4H", "3D", "5C")
    made = report_of(table)
    # The published edges: 1.0579% and 1.0183% on the banker, and 14.3596% on a tie.
    assert pick(made, f"{MONEY} theoretical_hold") == (120_000, 197_500, 0, -77_500, 3910)


def test_with_an_operators_wallet_money_comes_and_goes_with_each_bet(tmp_path, report_of, set_clock):
    with VirtualTable(tmp_path, "red_dog", table={"wallet": "operator"}) as table:
        table.open()
        lose_a_hand(table, 700)
        table.wait_for("betting")
        table.bet("a", "ante", 500)
        set_clock(table, "2027-01-16T10:00Z")
        table.deal("5S", "6H")
        table.do(Correct, round=1, result=None, reason="video")
        first, second = report_of(table, "2027-01-15", "2027-01-16")["days"]
    assert pick(first, f"hold {BALANCES}") == (700, 0, 1200, 0, 500)
    assert pick(second, f"hold {BALANCES} debts") == (-700, 500, 0, 1200, 0, 0)


def test_exceptions_say_who_when_and_why(virtual, report_of):
    table = virtual("red_dog", table={"timezone": "Asia/Kolkata"})
    table.bet("a", "ante", 500)
    table.do(Void, reason="a drink was spilt")
    user = {"name": "eve", "role": "viewer", "token_sha256": "ab" * 32}
    table.reload("root", "for the weekend", limits={"outside_min": 1000}, users=[user])
    table.wait_for("betting")
    table.misread()
    table.do(EnterCard, card="5S", reason="torn")
    table.unplug()
    table.plug()
    table.resume()
    exceptions = report_of(table)["exceptions"]
    assert [pick(each, "kind by reason") for each in exceptions] == [
        ("void", "pit-1", "a drink was spilt"),
        ("users", "root", "for the weekend"),
        ("rules", "root", "for the weekend"),
        ("manual_result", "pit-1", "torn"),
        ("void", None, "device_lost"),
        ("fault", None, "device_lost"),
        ("resume", "pit-1", None),
    ]
    assert [each["detail"] for each in exceptions[1:4]] == [
        "added eve (viewer)",
        "limits.outside_min from 500 to 1000",
        "5S was entered by hand",
    ]
    assert pick(exceptions[0], "local_time amount") == ("2027-01-15T13:30:01+05:30", 500)


def test_every_minute_of_a_day_is_accounted_for(virtual, report_of, set_clock):
    table = virtual("red_dog", table={"betting_seconds": 3595})
    set_clock(table, "2027-01-15T08:30Z")
    table.deal("5S", "6H")
    table.wait_for("betting")
    table.unplug()
    table.plug()
    table.wait_for_device()
    set_clock(table, "2027-01-15T23:00Z")
    table.resume()
    set_clock(table, "2027-01-16T02:00Z")  # the controller was down for three hours
    before = report_of(table)
    table.restart()
    table.do(Close)
    set_clock(table, "2027-01-17T00:00Z")
    first, second = report_of(table, "2027-01-15", "2027-01-16")["days"]
    names = "minutes_in_play minutes_in_fault minutes_waiting minutes_closed minutes_out_of_play"
    assert pick(first, names) == pick(before, names) == pytest.approx((90, 870, 0, 0, 870), abs=0.2)
    assert pick(second, names) == (0, 0, 120, 1320, 120)
    assert first["rounds_an_hour"] == 0.7


@pytest.fixture
def often(monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)


def three_days(folder, set_clock):
    with VirtualTable(folder, "red_dog") as table:
        table.open()
        table.buy_in("a", 10_000)
        for day in (15, 16, 17):
            set_clock(table, f"2027-01-{day}T09:00Z")
            lose_a_hand(table)
    return table, closing(connect(table.config.journal_path))


def test_a_report_reads_no_record_of_long_ago(often, tmp_path, report_of, set_clock):
    table, opening = three_days(tmp_path, set_clock)
    with opening as db:
        db.execute("DROP TRIGGER events_stay; UPDATE events SET body = '' WHERE type = 'bought_in'")
    assert pick(report_of(table, "2027-01-17"), BALANCES) == (9000, 0, 0, 8500)
    with pytest.raises(BadRecord, match="does not match its hash"):
        report_of(table)


def test_the_days_opening_accounts_are_a_cache_that_verify_checks(often, tmp_path, report_of, set_clock):
    table, opening = three_days(tmp_path, set_clock)
    right = report_of(table, "2027-01-17")
    with opening as db:
        db.execute("DROP TABLE daily_snapshots; DELETE FROM snapshot")
        assert report_of(table, "2027-01-17") == right
        with closing(writer.Journal(table.config.journal_path)) as journal:
            journal.load_state()
        assert db.execute("SELECT count(*) FROM daily_snapshots").fetchone() == (3,)
        db.execute("""UPDATE daily_snapshots SET state = replace(state, '"a":9500', '"a":1')""")
        assert report_of(table, "2027-01-17") == right
        db.create_scalar_function("chain", lambda before, state: chain(before, state.encode()))
        db.execute("UPDATE daily_snapshots SET seal = chain(hash, state)")
    with pytest.raises(BadRecord, match="opening balances for reports"):
        verify_journal(table.config.journal_path)


def test_days_without_records_and_too_many_days(virtual, report_of):
    table = virtual("red_dog")
    assert pick(report_of(table, "2026-01-01"), f"{BALANCES} minutes_closed") == (0, 0, 0, 0, 0)
    assert pick(report_of(table, "2027-03-01"), f"{BALANCES} closed") == (200_000, 0, 0, 200_000, False)
    with pytest.raises(UserError, match="at most 366 days"):
        report_of(table, "2027-01-01", "2028-01-02")

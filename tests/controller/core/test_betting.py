import pytest

from controller.core.commands.money import BuyIn, CashOut, PlaceBets, Withdraw
from controller.core.commands.staff import NoMoreBets
from controller.core.round import betting
from tests.support.play import holdings, paid, play, refused


def reason(table, *bet, **named):
    return table.bet(*bet, **named)["reason"]


@pytest.mark.parametrize(
    ("on", "stake", "why"),
    [
        ("17", 99, "below_minimum"),
        ("17", 10_001, "above_maximum"),
        ("red", 499, "below_minimum"),
        ("red", 100_001, "insufficient_funds"),
        ("voisins", 5_001, "above_maximum"),  # two chips lie on 0/2/3
        ("3/4", 100, "unknown_bet"),
    ],
)
def test_a_refused_bet_changes_nothing_and_leaves_its_id_free(virtual, on, stake, why):
    table = virtual()
    assert reason(table, "a", on, stake, id="x") == why
    assert holdings(table) == (100_000, 0, 0)
    assert reason(table, "a", "17", 100, id="x") is None


def test_limits_are_on_each_players_total_after_call_bets_are_expanded(virtual):
    table = virtual()
    assert reason(table, "a", "26", 9_950) is None
    assert reason(table, "a", "jeu-zero", 100) == "above_maximum"
    assert holdings(table) == (90_050, 9_950, 0)
    assert reason(table, "a", "26", 50) is None
    assert reason(table, "b", "jeu-zero", 100) is None


def test_a_batch_is_judged_in_order_as_it_builds_up(virtual):
    table = virtual(limits={"round_max": 70_000})
    slips = [
        ("1", "red", 60_000),
        ("1", "red", 60_000),
        ("1", "red", 500),
        ("2", "odd", 10_001),
        ("3", "5", 10_000),
    ]
    bets = [{"id": id, "player": "a", "on": on, "stake": stake} for id, on, stake in slips]
    results = table.do(PlaceBets, bets=bets)["results"]
    assert [each["reason"] for each in results] == [None, None, "id_conflict", "above_round_maximum", None]
    assert holdings(table) == (30_000, 70_000, 0)


def test_a_round_takes_only_so_many_bets(virtual, monkeypatch):
    monkeypatch.setattr(betting, "MAX_BETS_A_ROUND", 2)
    table = virtual()
    assert [reason(table, "a", "17", 100) for _ in range(3)] == [None, None, "too_many_bets"]


def test_the_same_request_gets_the_same_answer_even_after_a_restart(virtual):
    table = virtual()
    bet = {"round": 1, "bets": [{"id": "x", "player": "a", "on": "20/17", "stake": 100}]}
    first = [table.do(BuyIn, id="in", player="a", amount=5), table.do(PlaceBets, **bet)]
    play(table, "17")
    first.append(table.do(CashOut, id="out", player="a"))
    table.restart()
    again = [
        table.do(BuyIn, id="in", player="a", amount=5),
        table.do(PlaceBets, **bet),
        table.do(CashOut, id="out", player="a"),
    ]
    assert again == first
    assert (first[2]["amount"], table.balance("a")) == (101_705, 0)
    with refused("id_conflict"):
        table.do(BuyIn, id="in", player="a", amount=6)


def test_cashing_out_leaves_stakes_on_the_table(virtual):
    table = virtual()
    table.bet("a", "red", 500)
    reply = table.do(CashOut, player="a")
    assert (reply["amount"], reply["at_stake"], reply["in_prison"]) == (99_500, 500, 0)
    table.spin("1")
    assert table.balance("a") == 1000


def test_balances_stay_far_below_two_to_the_53(virtual):
    with refused("amount_too_large"):
        virtual().do(BuyIn, player="a", amount=10**15)


def test_withdrawing(virtual):
    table = virtual()
    table.bet("a", "17", 100, id="first")
    table.bet("a", "17", 50, id="second")
    with refused("below_minimum"):
        table.do(Withdraw, bet="first")
    assert table.do(Withdraw, bet="second") == table.do(Withdraw, bet="second")
    assert table.bet("a", "17", 50, id="second")["status"] == "accepted"  # a late retry places nothing
    assert holdings(table) == (99_900, 100, 0)
    table.do(NoMoreBets)
    with refused("betting_closed"):
        table.do(Withdraw, bet="first")
    table.spin("17")
    assert (paid(table, "first"), paid(table, "second")) == (("won", 3600), ("withdrawn", 50))


def test_withdrawing_an_unknown_id_blocks_it(virtual):
    table = virtual()
    assert table.do(Withdraw, bet="late")["status"] == "blocked"
    assert reason(table, "a", "17", 100, id="late") == "withdrawn"


@pytest.mark.parametrize("cause", ["timer", "croupier", "launch"])
def test_betting_closes_at_the_first_of(virtual, cause):
    table = virtual()
    if cause == "croupier":
        table.do(NoMoreBets)
    elif cause == "launch":
        spin = table.wheel.spin()
        table.wait(spin.launched_at - table.wheel.now + 1)
    else:
        table.wait(20)
    assert [event["cause"] for event in table.events_of("bets_closed")] == [cause]
    assert reason(table, "a", "17", 100) == "betting_closed"


def test_a_bet_for_another_round_is_refused(virtual):
    table = virtual()
    play(table, "5")
    reply = table.do(PlaceBets, round=1, bets=[{"id": "x", "player": "a", "on": "5", "stake": 100}])
    assert reply["results"][0]["reason"] == "wrong_round"
    with refused("wrong_round"):
        table.do(NoMoreBets, round=1)


def test_a_quiet_wheel_pauses_bets_and_withdrawals(virtual):
    table = virtual()
    table.bet("a", "17", 100, id="x")
    table.muted = True
    table.wait(2)
    assert reason(table, "a", "17", 100) == "wheel_not_heard"
    with refused("wheel_not_heard"):
        table.do(Withdraw, bet="x")
    table.muted = False
    table.wait(1)
    assert reason(table, "a", "17", 100) is None


def test_after_a_stall_the_ball_is_seen_before_the_bet(virtual):
    table = virtual(table={"betting_seconds": 600})
    spin = table.wheel.spin("17")
    table.wait(spin.over_at - table.wheel.now + 1, frozen=True)
    assert reason(table, "a", "17", 100) == "betting_closed"
    assert table.phase == "confirming"


def test_after_a_stall_old_heartbeats_do_not_vouch_for_the_present(virtual):
    table = virtual()
    table.wait(3, frozen=True)
    assert reason(table, "a", "17", 100) == "wheel_not_heard"


def test_a_step_of_the_wall_clock_fires_no_timer(virtual):
    table = virtual()
    for hours in (5, -10):
        table.clock.epoch += hours * 3600
        table.wait(1)
        assert table.phase == "betting"

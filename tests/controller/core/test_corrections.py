import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.core.commands import staff
from controller.core.commands.money import CashOut
from controller.core.commands.staff import (
    Close,
    Correct,
    PreviewCorrection,
    StatedResult,
    Void,
    work_out_correction,
)
from controller.core.refusal import Refusal
from controller.runtime.engine import Request
from simulators.virtual import SUPERVISOR
from tests.support.play import holdings, paid, play, refused

PRISON = {"zero_rule": "en_prison"}


def correct(table, number, result):
    stated = {"pocket": result} if isinstance(result, str) else result and {"cards": result}
    return table.do(Correct, round=number, result=stated, reason="seen on video")


def test_another_result_then_void_then_back(virtual):
    table = virtual()
    table.bet("a", "17", 100, id="x")
    table.bet("b", "red", 500)
    play(table, "17")
    preview = table.do(PreviewCorrection, round=1, result={"pocket": "1"})
    assert [(each["player"], each["change"]) for each in preview["changes"]] == [("a", -3600), ("b", 1000)]
    assert table.balance("a") == 103_500
    assert correct(table, 1, "1")["changes"] == preview["changes"]
    assert (table.balance("a"), table.balance("b"), paid(table, "x")) == (99_900, 100_500, ("lost", 0))
    correct(table, 1, None)
    assert (table.balance("a"), table.balance("b"), table.view["recent"]) == (100_000, 100_000, [])
    correct(table, 1, "17")
    assert (table.balance("a"), table.balance("b")) == (103_500, 99_500)
    assert table.events_of("result")[0]["result"] == {"pocket": "17"}


@pytest.mark.parametrize("meanwhile", ["cash_out", "colleague"])
def test_only_what_was_previewed_is_confirmed(virtual, meanwhile):
    table = virtual()
    table.bet("a", "17", 100)
    play(table, "17")
    asked = {"round": 1, "result": {"pocket": "1"}}
    old = table.do(PreviewCorrection, **asked)["preview"]
    table.do(CashOut, player="a") if meanwhile == "cash_out" else correct(table, 1, "2")
    with pytest.raises(Refusal, match="since the preview"):
        table.do(Correct, **asked, reason="video", preview=old)
    table.do(Correct, **asked, reason="video", preview=table.do(PreviewCorrection, **asked)["preview"])
    assert table.view["recent"] == [{"round": 1, "pocket": "1"}]


def test_in_a_crowd_only_a_debt_makes_a_preview_stale(virtual, monkeypatch):
    monkeypatch.setattr(staff, "MAX_BALANCES_PREVIEWED", 0)
    table = virtual()
    table.bet("a", "17", 100)
    play(table, "17")
    previews = []
    for act in (lambda: None, lambda: table.buy_in("a", 1), lambda: table.do(CashOut, player="a")):
        act()
        previews.append(table.do(PreviewCorrection, round=1, result=None)["preview"])
    assert previews[0] == previews[1] != previews[2]


@pytest.mark.parametrize("meanwhile", [None, "correction", "prison_is_judged"])
def test_figures_worked_out_ahead_are_used_only_while_they_hold(virtual, monkeypatch, meanwhile):
    table = virtual(roulette=PRISON)
    table.bet("a", "red", 1000, id="x")
    table.spin("0")
    table.decide("x", "prison")
    command = Correct(id="c", round=1, result=StatedResult(pocket="1"), reason="video")
    command.figures = work_out_correction(command, table.engine.journal)
    if meanwhile == "correction":
        correct(table, 1, "2")
    elif meanwhile:
        table.wait_for("betting")
        play(table, "3")
    monkeypatch.setattr(table.engine.journal, "book_of", None)  # the long part
    table.step(request := Request(command, SUPERVISOR))
    if meanwhile:
        assert request.answer.code == "figures_out_of_date"
    else:
        assert table.balance("a") == 101_000


def test_the_debt_stays(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    play(table, "17")
    table.do(CashOut, player="a")
    correct(table, 1, "2")
    assert (table.balance("a"), table.do(CashOut, player="a")["amount"]) == (-3600, 0)
    table.buy_in("a", 3650)
    assert table.bet("a", "17", 100)["reason"] == "insufficient_funds"


def test_a_round_is_corrected_under_its_own_rules(virtual):
    table = virtual(roulette=PRISON)
    table.bet("a", "red", 1000)
    play(table, "2")
    table.restart(roulette={"zero_rule": "lose"})
    correct(table, 1, "0")
    assert holdings(table) == (99_500, 0, 0)  # the choice was never offered, so it is half


def test_what_cannot_be_corrected(virtual):
    table = virtual()
    play(table, "17")
    for number, result, code in [
        (2, "1", "round_open"),
        (3, "1", "unknown_round"),
        (1, "17", "no_change"),
        (1, "00", "bad_result"),
        (1, ["2S", "3S"], "bad_result"),
    ]:
        with refused(code):
            correct(table, number, result)


@pytest.mark.parametrize(
    ("cards", "balance"),
    [
        (["2S", "KH", "7D"], 102_000),
        (["2S", "KH", "AD"], 98_000),
        (["2S", "3H"], 100_000),
        (["2S", "2H", "2D"], 111_000),
    ],
)
def test_settling_a_void_hand_from_video(virtual, cards, balance):
    table = virtual("red_dog")
    table.bet("a", "ante", 1000, id="x")
    table.deal("2S", "KH")
    table.decide("x", "raise")
    table.unplug()
    correct(table, 1, cards)
    assert table.balance("a") == balance


def play_history(table, results, closes):
    """`a` bets on red each round and chooses prison whenever asked."""
    for number, result in enumerate(results, 1):
        table.bet("a", "red", 500 + number, id=f"bet-{number}-x")
        if number in closes:
            table.do(Close)
        if result is None:
            table.do(Void, reason="a test")
        else:
            table.spin(result)
        if result == "0":
            table.decide(f"bet-{number}-x", "prison")
        if number in closes:
            table.wait_for("closed")
            table.open()
        table.wait_for("betting")


def by_the_book(results, chose_prison, closes):
    balance, prison = 100_000, []
    for number, result in enumerate(results, 1):
        stake = 500 + number
        if result == "0" and number in chose_prison:
            balance, prison = balance - stake, [*prison, stake]
        elif result == "0":
            balance -= stake // 2
        elif result:
            balance, prison = balance + (stake + sum(prison) if result == "1" else -stake), []
        if number in closes:
            balance, prison = balance + sum((held + 1) // 2 for held in prison), []
    return balance, 0, sum(prison)


RESULTS = st.sampled_from(["0", "0", "1", "2", None])


@settings(max_examples=25)
@given(
    results=st.lists(RESULTS, min_size=4, max_size=4),
    closes=st.sets(st.integers(1, 4), max_size=1),
    changes=st.lists(st.tuples(st.integers(1, 4), RESULTS), min_size=4, max_size=10),
)
def test_prison_is_worked_out_again_through_later_rounds(virtual, results, closes, changes):
    table = virtual(roulette=PRISON, table={"result_seconds": 0})
    table.wheel.laps = (3, 4)
    play_history(table, results, closes)
    chose_prison = {number for number, result in enumerate(results, 1) if result == "0"}
    for number, result in changes:
        if results[number - 1] != result:
            results[number - 1] = result
            correct(table, number, result)
        assert holdings(table) == by_the_book(results, chose_prison, closes)
        statements = [table.statement(f"bet-{n}-x") for n in range(1, 5)]
        assert (
            sum((each["payout"] or 0) - each["amount"] for each in statements) == table.balance("a") - 100_000
        )

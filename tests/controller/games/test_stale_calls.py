"""A call that names its spin or its card never reaches the next one."""

import pytest

from controller.core.commands.staff import NoMoreBets
from controller.games.cards.commands import (
    CallCutCard,
    CallExposedCard,
    CallUnreadCard,
    ConfirmShuffle,
    EnterCard,
    RepeatOrTwin,
)
from controller.games.roulette.commands import CallNoSpin, ExplainNoSpin, PlaceDolly
from simulators.virtual import CROUPIER
from tests.support.play import refused


def test_no_spin_cannot_cancel_the_next_ball(virtual):
    table = virtual("roulette")
    meant = table.view["spin"]
    table.spin(mishap="short_spin")
    with refused("stale_spin"):
        table.do(CallNoSpin, CROUPIER, spin=meant)
    assert (table.view["spin"], table.view["no_spins"]) == (2, 1)


def test_a_no_spins_reason_can_follow_it_once_and_outlasts_a_restart(virtual):
    table = virtual("roulette")
    table.do(NoMoreBets, CROUPIER)
    table.do(CallNoSpin, CROUPIER, spin=1)
    table.spin("17")
    table.restart()
    assert table.view["unexplained_spin"] == 1
    with refused("stale_spin"):
        table.do(ExplainNoSpin, CROUPIER, spin=2, reason="Interference")
    table.do(ExplainNoSpin, CROUPIER, spin=1, reason="Foreign object")
    with refused("stale_spin"):
        table.do(ExplainNoSpin, CROUPIER, spin=1, reason="Interference")
    assert [event["reason"] for event in table.events_of("no_spin_explained")] == ["Foreign object"]


def test_a_report_that_comes_after_the_dollys_time_overrules_nothing(virtual):
    table = virtual("roulette", roulette={"dolly": "croupier"})
    table.spin("7")
    first = table.view["dolly_seconds_left"]
    table.wait(10)
    assert table.view["dolly_seconds_left"] == pytest.approx(first - 10, abs=1)
    table.wait(51)
    assert (table.view["disputed"], table.view["dolly_seconds_left"]) == (True, None)
    with refused("stale_spin"):
        table.do(PlaceDolly, pocket="20", spin=1, disputed=False)
    assert table.do(PlaceDolly, pocket="20", spin=1, disputed=True)["status"] == "confirmed"


@pytest.mark.parametrize(
    ("call", "fields"),
    [(CallExposedCard, {}), (CallUnreadCard, {}), (EnterCard, {"card": "9C", "reason": "r"})],
)
@pytest.mark.parametrize("burns", [0, 1])
def test_a_call_about_one_card_cannot_reach_the_next(virtual, call, fields, burns):
    table = virtual("red_dog", red_dog={"burn_each_hand": burns})
    table.do(NoMoreBets, CROUPIER)
    meant = table.view["draw"]
    table.deal("2S")
    with refused("stale_card"):
        table.do(call, draw=meant, **fields)
    table.do(call, draw=table.view["draw"], **fields)


def test_an_answer_cannot_reach_the_next_question_nor_a_shuffle_count_twice(virtual):
    table = virtual("red_dog", red_dog={"decks": 6, "shuffle": "cut_card"})
    table.do(ConfirmShuffle, CROUPIER)
    table.wait_for("betting")
    table.deal("8H", "8H", "8H")
    meant = table.view["draw"]
    table.do(RepeatOrTwin, CROUPIER, answer="repeat", draw=meant)
    assert table.view["hold"] == "repeat_or_twin"
    with refused("stale_card"):
        table.do(RepeatOrTwin, CROUPIER, answer="twin", draw=meant)
    table.do(RepeatOrTwin, CROUPIER, answer="repeat")
    table.do(CallCutCard, CROUPIER)
    table.deal("9H")
    meant = table.view["draw"]
    table.do(ConfirmShuffle, CROUPIER, draw=meant)
    with refused("stale_card"):
        table.do(ConfirmShuffle, CROUPIER, draw=meant)

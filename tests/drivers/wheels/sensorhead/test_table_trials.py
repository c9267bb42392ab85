"""A short run of `make test-hands`, and proof that it can fail."""

from statistics import median

import pytest

from controller.games.roulette.spin import SpinJudge
from controller.games.roulette.state import RouletteState
from tests.drivers.wheels.sensorhead.measure_hands import delays, wrong
from tests.support.devices import table_trials
from tests.support.devices.table_trials import TROUBLES, play


@pytest.mark.parametrize("trouble", ["ball moved", "head misaligned"])
def test_what_fools_the_sensors_is_paid_only_without_a_second_source(trouble):
    trials = play(30, 0.02, (trouble,), seed=1)
    assert wrong(trials.auto) and not wrong(trials.default)


def test_several_troubles_at_once_give_no_wrong_result():
    assert not wrong(play(100, 0.02, TROUBLES, seed=1).default)


def test_the_second_source_is_also_the_fast_way():
    trials = play(40, 0.02, (), seed=1)
    assert median(delays(trials.default)) <= 3 < median(delays(trials.auto))


def test_a_ball_that_the_croupier_can_call_off_counts_as_wrong(monkeypatch):
    monkeypatch.setattr(table_trials, "CALL_OFF_SHARE", 1)
    assert not wrong(play(10, 0, (), seed=1).default)
    monkeypatch.setattr(RouletteState, "dropped", property(lambda _: False, lambda *_: None), raising=False)
    assert wrong(play(10, 0, (), seed=1).default)


def test_an_invalid_ball_that_is_paid_counts_as_wrong(monkeypatch):
    monkeypatch.setattr(table_trials, "INVALID_SHARE", 1)
    assert not wrong(play(10, 0, (), seed=1).default)
    monkeypatch.setattr(table_trials, "MISHAPS", ["same_direction"])
    monkeypatch.setattr(SpinJudge, "_flaw", lambda *_: None)
    assert wrong(play(10, 0, (), seed=1).default)

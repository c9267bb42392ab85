"""Whatever a hand does, the result is the pocket in which the ball first came to rest, or there is none."""

import json
from statistics import median

import pytest

from drivers.readings import Landed, LikelyPocket, Lost, Notice
from drivers.wheels.sensorhead import SensorheadSettings
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.hands import passing, rough_hands, simulated_hands, tally
from tests.support.sensorhead import WHEEL, Bench, carried, riding, rim

MODELS = [simulated_hands, rough_hands]
RUN = rim(19)  # its last pass is at 11 s
FLIGHT = RUN + carried("Z", 0)
SPEED = 1 / 4.5


def handled(speeds):
    """The ball rests in 17 from 14 s on, on a rotor with these speeds."""
    ball = [event for event in passing("P", speeds, 0.1 + WHEEL.index("17") / 37) if event[0] > 14]
    return RUN + passing("Z", speeds, 0.1) + ball


def read(events, kind):
    bench = Bench()
    bench.play(events, until=43)
    return [reading for reading in bench.readings if isinstance(reading, kind)]


@pytest.mark.parametrize("noise", [0, 0.02, 0.05])
@pytest.mark.parametrize("model", MODELS)
def test_random_hands_never_give_a_wrong_pocket(model, noise):
    sums = tally(model(20 if noise else 60, noise))
    assert sums.total("wrong") == 0 < min(sums.total("right"), sums.total("none"))


@pytest.mark.parametrize("factor", [-2, -1, -0.5, 0.25, 4])
def test_a_new_speed_that_looks_like_lost_or_false_pulses_gives_no_wrong_pocket(factor):
    for tenths in range(125, 170, 2):
        at, speed = tenths / 10, factor * SPEED
        events = handled([(0, SPEED), (at, SPEED), (at + 0.01, speed), (43, speed)])
        assert Bench().play(events, until=43) == ["unreadable"], at
        assert {likely.pocket for likely in read(events, LikelyPocket)} <= {"17"}, at


def test_a_hand_is_named_in_the_evidence_and_no_sensor_is_blamed():
    events = handled([(0, SPEED), (13, SPEED), (13.5, -SPEED), (43, -SPEED)])
    (lost,) = read(events, Lost | LikelyPocket)
    assert (lost.evidence["doubt"], lost.suspects) == ("rotor_handled", ())


def test_a_rotor_that_is_held_still_cannot_show_that_the_ball_is_lost():
    assert Bench().play(handled([(0, SPEED), (13, SPEED), (13.5, 0), (43, 0)])) == ["unreadable"]


@pytest.mark.parametrize("seen", [(0, 1), (0, 1, 2), (0, 2), (0, 3)])
@pytest.mark.parametrize("second", ["8", "34"])  # across the wheel, and next door
def test_a_ball_seen_at_rest_in_two_pockets_gives_no_result(seen, second):
    first = [riding("17", 14)[n] for n in seen]
    *likely, lost = read(FLIGHT + first + riding(second, first[-1][0] + 2), LikelyPocket | Lost | Landed)
    assert (lost.reason, lost.evidence["doubt"], lost.suspects) == ("unreadable", "ball_moved", ())
    assert {each.pocket for each in likely} <= {"17"}


def test_a_ball_lifted_and_put_back_in_the_same_pocket_stands():
    assert Bench().play(FLIGHT + riding("17", 14, 17) + riding("17", 24)) == ["17"]


@pytest.mark.parametrize("stiffness", [0.015, 0.03, 0.04])
def test_a_stiff_bearing_loses_no_ball(stiffness):
    wheel, bench = SensorheadWheel(2, laps=(6, 12), stiffness=stiffness), Bench()
    for _ in range(15):
        spin = wheel.spin()
        outcomes = bench.feed(wheel.advance(spin.over_at - wheel.now))
        assert outcomes == [spin.pocket] or (outcomes == ["unreadable"] and stiffness > 0.03)
        assert [each.code for each in bench.readings if isinstance(each, Notice)] == ["stiff_bearing"]


@pytest.mark.parametrize(
    ("blinded", "misplaced", "suspects"),
    [
        (["P1"], {}, ("P1",)),
        (["P0", "P2"], {}, ("P0", "P2")),
        (["P0", "P1", "P2"], {}, ("P0", "P1", "P2")),
        (["Z0", "Z1", "Z2"], {}, ("Z0", "Z1", "Z2")),
        ([], {"P2": 1}, ("P2",)),
        ([], {"P0": -0.5}, ("P0",)),
        ([], {"Z1": 2}, ("Z1",)),
        ([], {"Z0": -1.5}, ("Z0",)),
    ],
)
def test_an_unread_spin_names_the_sensors_at_fault(blinded, misplaced, suspects):
    wheel, bench = SensorheadWheel(1, misplaced=misplaced), Bench()
    wheel.blinded.update(blinded)
    for _ in range(3):
        bench.feed(wheel.advance(wheel.spin().over_at - wheel.now))
        assert [reading.suspects for reading in bench.readings if isinstance(reading, Lost)] == [suspects]


@pytest.mark.parametrize("model", MODELS)
def test_a_likely_pocket_comes_within_three_and_a_half_seconds_of_the_rest(model):
    sums = tally(model(40, 0, touched=False))
    assert 1 < median(sums.to_likely) <= 3.5 < median(sums.to_landed)
    assert sums.likely[True] == 40 and sums.likely[False] <= 1


@pytest.mark.parametrize("model", MODELS)
def test_the_evidence_of_each_reading_read_again_ends_in_that_reading(model):
    bench, kinds = Bench(), set()
    for trial in model(25, 0.03, seed=3):
        bench.feed(trial.data)
        for reading in bench.readings:
            if isinstance(reading, LikelyPocket | Landed | Lost):
                stored = json.loads(json.dumps(reading.evidence))
                assert stored["reader"] == 2
                assert SensorheadSettings.reread(stored, WHEEL)[-1] == reading
                assert SensorheadSettings.second_look(stored, WHEEL) is None
                kinds.add(type(reading))
    assert len(kinds) == 3


def test_a_false_last_pass_does_not_make_a_resting_ball_seem_too_early_to_count():
    first = riding("6", 13)[:2]
    false_pass = [(12.0, "R,1")]  # in order and in pace, two steps after the last true one
    assert first[0][0] < 13.5
    assert Bench().play(FLIGHT + false_pass + first + riding("8", 18)) == ["unreadable"]

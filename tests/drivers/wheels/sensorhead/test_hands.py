"""Whatever a hand does, the result is the pocket in which the ball first came to rest, or there is none."""

import json
import random
from statistics import median

import pytest

from drivers.readings import Landed, LikelyPocket, Lost, Notice
from drivers.wheels.sensorhead import SensorheadSettings
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.devices.hands import passing, rough_hands, simulated_hands, tally
from tests.support.devices.sensorhead import WHEEL, Bench, carried, lines, riding, rim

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
def test_hands_on_the_rotor_never_give_a_wrong_pocket(model, noise):
    """A moved ball can fool the sensors. The table's own tests show that it is not paid."""
    sums = tally(trial for trial in model(20 if noise else 60, noise) if not trial.moved_to)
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


def through_a_dropout(events, since, until):
    """The bench after a spin, of which the lines between these two moments were lost."""
    bench = Bench()
    heard = [each for each in lines(events, 43) if not since <= int(each.split(b",")[1]) / 1e6 < until]
    return bench, bench.feed(b"".join(heard))


@pytest.mark.parametrize("seconds", [1, 2, 3, 4.5])  # five are a fault
def test_a_dropout_of_the_line_cannot_hide_a_first_rest(seconds):
    first = riding("17", 14)[:2]
    events = FLIGHT + first + riding("8", first[-1][0] + 2)
    for tenths in range(100, 220, 2):
        bench, outcomes = through_a_dropout(events, tenths / 10, tenths / 10 + seconds)
        assert outcomes == ["unreadable"], tenths
        assert {each.pocket for each in bench.readings if isinstance(each, LikelyPocket)} <= {"17"}, tenths


def test_a_dropout_is_named_in_the_evidence_which_gives_the_same_when_read_again():
    bench, _ = through_a_dropout(FLIGHT + riding("17", 14), 13, 16)
    (lost,) = [each for each in bench.readings if isinstance(each, Lost)]
    assert (lost.reason, lost.evidence["doubt"], lost.suspects) == ("unreadable", "line_dropped", ())
    assert SensorheadSettings.reread(json.loads(json.dumps(lost.evidence)), WHEEL)[-1] == lost


@pytest.mark.parametrize(("since", "until"), [(4, 5), (11.1, 12.2), (17.5, 20)])
def test_a_dropout_before_the_ball_could_rest_or_after_it_was_seen_to_costs_nothing(since, until):
    assert through_a_dropout(FLIGHT + riding("17", 14), since, until)[1] == ["17"]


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
                assert stored["reader"] == 3
                assert SensorheadSettings.reread(stored, WHEEL)[-1] == reading
                assert SensorheadSettings.second_look(stored, WHEEL) is None
                kinds.add(type(reading))
    assert len(kinds) == 3


def test_a_false_last_pass_does_not_make_a_resting_ball_seem_too_early_to_count():
    first = riding("6", 13)[:2]
    false_pass = [(12.0, "R,1")]  # in order and in pace, two steps after the last true one
    assert first[0][0] < 13.5
    assert Bench().play(FLIGHT + false_pass + first + riding("8", 18)) == ["unreadable"]


def test_two_strays_in_the_second_pocket_do_not_hide_the_first_rest():
    strays, first = riding("8", 12.5)[:2], riding("17", 16)[:3]
    assert Bench().play(FLIGHT + strays + first + riding("8", 23)) == ["unreadable"]


@pytest.mark.parametrize("seen", [2, 3])
def test_a_late_zero_does_not_hide_a_move_to_the_next_pocket(seen):
    first = riding("17", 14)[:seen]
    for late in carried("Z", 12, 19):
        flight = [(at + 0.08 * ((at, message) == late), message) for at, message in FLIGHT]
        for second in ("25", "34"):
            assert Bench().play(flight + first + riding(second, 21)) == ["unreadable"], (late, second)


def test_the_quickest_hand_is_noticed_although_the_ball_is_on_time():
    first = riding("17", 12.5)[:2]
    for second in set(WHEEL) - {"17"}:
        assert Bench().play(FLIGHT + first + riding(second, first[1][0] + 0.2), 30) == ["unreadable"], second


@pytest.mark.parametrize(("delay", "outcome"), [(-0.7, "8"), (0.7, "8"), (1.2, "unreadable")])
def test_a_stray_sooner_than_a_hand_could_drop_the_ball_shows_a_bounce(delay, outcome):
    pair = riding("17", 12.5)[:2]
    assert Bench().play([*FLIGHT, *pair, (pair[1][0] + delay, "P,1"), *riding("8", 16.5)]) == [outcome]


@pytest.mark.parametrize(("jitter", "outcome"), [(0, "8"), (0.003, "unreadable")])
def test_two_readings_must_agree_as_closely_as_the_head_measures(jitter, outcome):
    draw = random.Random(1)
    zero = [(at + draw.gauss(0, jitter), message) for at, message in carried("Z", 0)]
    pair = [riding("17", 12.5)[0], riding("17", 12.5, off_centre=0.05)[1]]
    assert Bench().play(RUN + zero + pair + riding("8", 16.5)) == [outcome]


def test_four_readings_that_are_scattered_over_the_pocket_need_a_fifth():
    ride = [riding("17", 14, off_centre=off)[n] for n, off in enumerate((0.15, -0.15, 0, 0, 0))]
    assert Bench().play(FLIGHT + ride, until=ride[4][0]) == []
    assert Bench().play(FLIGHT + ride, until=ride[4][0] + 1.5) == ["17"]


def test_a_late_zero_on_a_precise_head_does_not_hide_a_quick_hand():
    """The ball rests in 2 for P1 and P0, just after a Z1 that was lost and whose double came 33 ms late."""
    pulses = (
        "Z0@0 P1@1447091 Z0@3502734 Z1@7057632 Z0@8843096 Z2@10633924 R2@10926560 R0@11601880 "
        "R1@12295985 Z1@12430132 R2@13005330 R0@13718000 Z0@14231737 R1@14473622 R2@15253439 R0@16028965 "
        "P0@17046178 Z1@17881805 P2@18232666 P1@18734902 Z0@19669096 P0@20555450 Z2@21492451 Z1@23321284 "
        "P2@23568844 Z0@25155611 Z2@26995450 P0@27244501 Z1@28840817 P2@29090616 Z0@30691728 P1@30942278 "
        "Z2@32548201 "
    )
    events = [(int(pulse[3:]) / 1e6, ",".join(pulse[:2])) for pulse in pulses.split()]
    (lost,) = read(events, Lost | Landed)
    assert lost.evidence["doubt"] == "ball_moved"

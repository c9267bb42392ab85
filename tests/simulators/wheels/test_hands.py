"""Hands on the simulated wheel, seen in the pulses that it sends."""

import re
from itertools import pairwise

import pytest

from simulators.wheels.hands import Hand
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.server import WheelServer
from simulators.wheels.typed import TypedCroupier
from tests.support.devices.sensorhead import WHEEL, Bench


def passes(sent, kind):
    return [(int(at) / 1e6, int(n)) for at, n in re.findall(rf",(\d+),{kind},(\d)\*", sent.decode())]


def turns(pulses):
    return {(b - a) % 3 for (_, a), (_, b) in pairwise(pulses)}


def around(hand, **options):
    """The bytes up to the ball's rest, and those from well after any hand."""
    wheel = SensorheadWheel(4, **options)
    spin = wheel.spin("17", hand=hand)
    before = wheel.advance(spin.rests_at)
    wheel.advance(12)
    return before, wheel.advance(30), spin


@pytest.mark.parametrize(("action", "same_way"), [("reverse", False), ("reverse_twice", True)])
def test_a_reversed_rotor_carries_zero_and_ball_the_other_way(action, same_way):
    before, after, _ = around(Hand(action, 1))
    assert before == around(None)[0]
    assert turns(passes(after, "Z")) == turns(passes(after, "P"))
    assert (turns(passes(before, "Z")) == turns(passes(after, "Z"))) == same_way


def test_a_brake_and_a_stiff_bearing_slow_the_rotor_and_a_push_speeds_it():
    stiff, braked, free, pushed = (
        len(passes(sent, "Z"))
        for _, sent, _ in (
            around(None, stiffness=0.03),
            around(Hand("brake")),
            around(None),
            around(Hand("speed_up")),
        )
    )
    assert max(stiff, braked) < free < pushed


def test_a_moved_ball_rides_in_its_second_pocket_and_the_truth_names_the_first():
    _, moved, spin = around(Hand("move_ball", 4, "8"))
    wheel = SensorheadWheel(4)
    wheel.advance(wheel.spin("8").rests_at + 12)
    assert (spin.pocket, spin.moved_to) == ("17", "8")
    assert passes(moved, "P") == passes(wheel.advance(30), "P")


def test_a_hand_does_not_wait_for_a_sensor_to_see_the_ball():
    wheel = SensorheadWheel(4)
    spin = wheel.spin("17", hand=Hand("move_ball", 0, "5"))
    assert Bench().feed(wheel.advance(spin.over_at)) == ["5"]


def test_the_truth_says_when_the_ball_left_the_track():
    before, _, spin = around(None)
    assert passes(before, "R")[-1][0] == SensorheadWheel(4).clock(spin.left_track_at) / 1e6


@pytest.mark.parametrize(("pockets", "read"), [(1, "34"), (-1, "25"), (0.5, "unreadable"), (0, "17")])
def test_a_misaligned_head_reads_a_neighbour_or_nothing(pockets, read):
    wheel = SensorheadWheel(4)
    wheel.misalign(pockets)
    assert Bench().feed(wheel.advance(wheel.spin("17").over_at)) == [read]


def test_a_roughly_mounted_head_needs_calibrating():
    wheel = SensorheadWheel(4)
    wheel.mount_roughly()
    assert Bench().feed(wheel.advance(wheel.spin("17").over_at)) == ["unreadable"]


def test_a_ball_dropped_in_by_hand_rests_when_the_hand_lets_go():
    assert around(Hand("drop_in", 5))[2].rests_at == around(None)[2].rests_at + 5


def test_typed_commands_handle_the_wheel_and_blind_its_sensors(tmp_path):
    with WheelServer(SensorheadWheel(1), tmp_path / "wheel", speed=0.01) as server, server.paused():
        croupier = TypedCroupier(server, WHEEL, None)
        for line in (
            "blind p1",
            "blind Q9",
            "stiff",
            "spin 17 brake soon",
            "spin 17 reverse -1.5",
            "touch brake",
        ):
            croupier.ask(line)
        said = list(croupier.work())
        assert "the sensors are R0" in said[1] and "give the seconds" in said[3]
        assert said[4:] == ["spinning, with reverse at -1.5 s from the rest", "done: touch brake"]
        server.head.stiffness = 0
        server.head.place("0")
        assert {station for _, station in passes(server.wheel.advance(20), "P")} == {0, 2}
        server.unblind()
        assert {station for _, station in passes(server.wheel.advance(20), "P")} == {0, 1, 2}

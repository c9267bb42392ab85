"""The driver running an automatic wheel."""

import pytest

from drivers.decoder import DeviceAction
from drivers.readings import Send
from simulators.wheels.cammegh import CammeghWheel, Timing
from tests.support.devices.cammegh import Bench

QUESTIONS = ["*T Z", "*O", "*T M", "*T N"]


@pytest.fixture
def wheel():
    return CammeghWheel(commanded=True)


def ready(wheel) -> Bench:
    bench = Bench(launch=True).run(wheel, 15)
    wheel.commands.clear()
    return bench


def test_it_checks_starts_launches_and_stops_with_one_command_each(wheel):
    wheel.plan("17")
    bench = Bench(launch=True).run(wheel, 10, DeviceAction.STOP).run(wheel, 60, DeviceAction.HOLD)
    assert [command for command in wheel.commands if command != "*X"] == [*QUESTIONS, "*P 1"]
    wheel.commands.clear()
    bench.run(wheel, 60, DeviceAction.SPIN).run(wheel, 60, DeviceAction.STOP)
    assert list(wheel.commands) == ["*u 1", "*P 0"]
    assert (bench.outcomes, bench.notices) == (["17"], [])


def test_a_launch_waits_until_the_wheel_has_started(wheel):
    wheel.plan("4")
    assert Bench(launch=True).run(wheel, 60, DeviceAction.SPIN).outcomes == ["4"]
    assert wheel.commands.count("*u 1") == 1


@pytest.mark.parametrize(
    ("mishap", "launches"), [("same_direction", 1), ("short_spin", 2), ("rotor_stopped", 2)]
)
def test_a_no_spin_is_launched_again_unless_the_wheel_does_so_itself(wheel, mishap, launches):
    bench = ready(wheel)
    wheel.plan("1", mishap)
    wheel.plan("2")
    assert bench.run(wheel, 90, DeviceAction.SPIN).outcomes[1:] == ["2"]
    assert list(wheel.commands) == ["*u 1"] * launches


@pytest.mark.parametrize("void_after", [1, 7, 15])
def test_a_void_restarts_the_wheel_and_its_ball_never_wins(wheel, void_after):
    bench = ready(wheel)
    wheel.plan("1")
    wheel.plan("2")
    assert bench.run(wheel, void_after, DeviceAction.SPIN).ball_in_flight
    assert not bench.run(wheel, 30, DeviceAction.RESET).ball_in_flight
    assert bench.run(wheel, 60, DeviceAction.SPIN).results == ["2"]
    assert list(wheel.commands) == ["*u 1", "*R", "*u 1"]


def test_a_restart_is_seen_through_after_the_table_has_moved_on(wheel):
    bench = ready(wheel).run(wheel, 10, DeviceAction.SPIN)
    wheel.ignores = {"*R"}
    assert bench.run(wheel, 1, DeviceAction.RESET).run(wheel, 3, DeviceAction.HOLD).ball_in_flight
    wheel.ignores = set()
    assert not bench.run(wheel, 5, DeviceAction.HOLD).ball_in_flight
    assert bench.results == []


def test_it_does_not_stop_the_wheel_under_a_ball(wheel):
    wheel.plan("9")
    assert ready(wheel).run(wheel, 1, DeviceAction.SPIN).run(wheel, 60, DeviceAction.STOP).outcomes == ["9"]
    assert list(wheel.commands) == ["*u 1", "*P 0"]


@pytest.mark.parametrize(
    ("command", "cue", "seconds", "fault"),
    [
        ("*P 1", DeviceAction.SPIN, 30, "wheel_start_ignored"),
        ("*u 1", DeviceAction.SPIN, 50, "wheel_launch_ignored"),
        ("*R", DeviceAction.RESET, 60, "wheel_restart_ignored"),
        ("*P 0", DeviceAction.STOP, 30.25, "wheel_stop_ignored"),
    ],
)
def test_ok_confirms_nothing(wheel, command, cue, seconds, fault):
    wheel.ignores = {command}
    bench = Bench(launch=True) if command == "*P 1" else ready(wheel)
    assert bench.run(wheel, seconds, cue).outcomes == [fault]
    assert wheel.commands.count(command) == 3
    assert bench.decoder.fault is None  # so a supervisor can have it tried again


@pytest.mark.parametrize(
    ("failure", "fault"),
    [
        ("silent_shutdown", "wheel_stopped"),
        ("launch_retries", "launch_failed"),
        ("ball_not_sensed", "ball_not_sensed"),
        ("sensor_fault", "wheel_hardware"),
    ],
)
def test_it_gets_out_of_every_fault_and_plays_on(wheel, failure, fault):
    bench = ready(wheel)
    wheel.fail(failure)
    assert bench.run(wheel, 150, DeviceAction.SPIN).outcomes == [fault]
    assert bench.decoder.fault is None
    assert not bench.ball_in_flight
    wheel.plan("30")
    assert bench.run(wheel, 60, DeviceAction.SPIN).outcomes == [fault, "30"]


def test_a_failed_self_test_is_not_repeated_and_lasts_until_the_power_is_cycled(wheel):
    bench = ready(wheel)
    wheel.fail("sensor_fault")
    wheel.self_test_code = 22
    assert bench.run(wheel, 500, DeviceAction.SPIN).outcomes == ["wheel_hardware", "self_test_sensor_2_blind"]
    assert bench.decoder.fault.code == "self_test_sensor_2_blind"
    assert wheel.commands.count("*F") == 1
    wheel.power_cycle()
    assert bench.run(wheel, 1, DeviceAction.RESET).decoder.fault is None


def test_a_passed_self_test_ends_the_fault_even_if_the_idle_wheel_still_shows_it():
    stopped = b"*X;6;001;  ;4;000;0\r\n"
    bench = Bench().feed([stopped, b"*F 0\r\n", stopped])
    assert bench.decoder.fault is None
    assert bench.feed([b"*X;1;001;  ;4;000;0\r\n"]).decoder.fault.code == "wheel_hardware"


@pytest.mark.parametrize("fault", ["wrong_wheel", "wheel_mode", "wheel_not_answering"])
def test_an_unfit_wheel_is_not_started_until_it_is_put_right(wheel, fault):
    if fault == "wrong_wheel":
        wheel.parameters["Z"] = "38"
    elif fault == "wheel_mode":
        wheel.mode = 1157
    else:
        del wheel.parameters["Z"]
    bench = Bench(launch=True).run(wheel, 30, DeviceAction.HOLD)
    assert bench.outcomes == [fault]
    assert bench.decoder.fault.code == fault
    assert "*P 1" not in wheel.commands
    wheel.parameters["Z"], wheel.mode = "37", 1159
    assert bench.run(wheel, 10, DeviceAction.HOLD).decoder.fault is None
    assert "*P 1" in wheel.commands


def test_an_odd_or_unanswered_parameter_is_a_notice_and_play_goes_on(wheel):
    del wheel.parameters["M"]
    wheel.parameters["N"] = "4000"
    wheel.plan("6")
    bench = Bench(launch=True).run(wheel, 70, DeviceAction.SPIN)
    assert (bench.notices, bench.outcomes) == (["wheel_unchecked", "wheel_threshold"], ["6"])


def test_a_wheel_that_sends_no_status_by_itself_is_polled():
    bench = Bench(launch=True).run(
        CammeghWheel(commanded=True, timing=Timing(frame=1000)), 10, DeviceAction.STOP
    )
    assert 10 <= bench.readings.count(Send(b"*X\r\n")) <= 14
    assert not bench.ball_in_flight

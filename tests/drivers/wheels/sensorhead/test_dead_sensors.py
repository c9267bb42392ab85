"""With a second source, play goes on without any one sensor, and no good ball is thrown away."""

import pytest

from drivers.readings import Dropped, Flight, Landed, LikelyPocket
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from tests.support.devices.sensorhead import Bench, carried, riding, rim, spin


def readings(bench, kind):
    return [reading for reading in bench.readings if isinstance(reading, kind)]


@pytest.mark.parametrize("failure", [SensorheadWheel.blind, SensorheadWheel.stick])
@pytest.mark.parametrize("sensor", SENSORS)
def test_eight_sensors_give_a_flight_and_a_likely_pocket(sensor, failure):
    wheel, bench = SensorheadWheel(1), Bench()
    failure(wheel, sensor)
    for passes in (12, 13, 14, 19, 30, 47):
        truth = wheel.spin(passes=passes)
        bench.feed(wheel.advance(truth.over_at - wheel.now))
        (flight,) = readings(bench, Flight)
        assert 3 <= flight.rotations <= (passes - 1) // 3 and flight.rotor not in (None, flight.ball)
        assert readings(bench, LikelyPocket)[-1].pocket == truth.pocket
        assert [each.pocket for each in readings(bench, Landed)] == [truth.pocket] * (sensor[0] != "P")
        assert bench.decoder.fault is None


@pytest.mark.parametrize("mishap", ["short_spin", "same_direction", "rotor_stopped"])
@pytest.mark.parametrize("sensor", SENSORS)
def test_eight_sensors_never_pass_a_bad_flight(sensor, mishap):
    wheel, bench = SensorheadWheel(1), Bench()
    wheel.blind(sensor)
    for _ in range(6):
        bench.feed(wheel.advance(wheel.spin(mishap=mishap).over_at - wheel.now))
        assert all(each.rotations < 3 or each.rotor in (None, each.ball) for each in readings(bench, Flight))


@pytest.mark.parametrize("sensor", ["R1", "Z1"])
def test_noise_on_top_of_a_dead_sensor_never_makes_a_good_spin_a_no_spin(sensor):
    wheel, bench = SensorheadWheel(1, noise=0.05, laps=(6, 8)), Bench()
    wheel.blind(sensor)
    for _ in range(100):
        truth = wheel.spin()
        assert (
            bench.feed(wheel.advance(truth.over_at - wheel.now))[0] == truth.pocket
            or bench.verdicts[0].flew_well
        )


def test_a_run_that_lost_pulses_have_cut_in_two_is_left_to_a_supervisor():
    run = rim(20, (1.2, 1.3, 1.4, 1.5, 1.6, 1.8))
    bench = Bench()
    assert bench.play(spin(run[:7] + run[13:]))[0] == "unreadable"
    assert (bench.verdicts[0].flew_well, bench.verdicts[0].rotations) == (True, None)


@pytest.mark.parametrize("strays", [[], [(7.6, "R,0")], [(6.8, "R,1"), (7.9, "R,1")]])
def test_the_drop_is_known_before_a_ball_can_rest_whatever_else_the_rim_sees(strays):
    events = rim(10) + strays + carried("Z", 0) + riding("17", 8.5)  # the last pass is at 6.5 s
    for until, dropped in ((7.95, []), (8.05, [Dropped()])):
        bench = Bench()
        bench.play(events, until)
        assert readings(bench, Dropped) == dropped

"""Heads whose sensors are out of place, before and after calibration."""

import random
from collections import Counter

import pytest
from pydantic import ValidationError

from controller.games.roulette.wheels import POCKETS
from drivers.readings import Notice
from drivers.wheels.sensorhead import SensorheadSettings
from drivers.wheels.sensorhead.calibration import CalibrationError, calibrate
from drivers.wheels.sensorhead.wire import PULSES, Wire
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from tests.support.devices.sensorhead import WHEEL, Bench


def pulses_of(data):
    return [(clock / 1e6, PULSES[text]) for clock, text in Wire(Counter()).feed(data) if text in PULSES]


def misplaced_wheel(seed, pockets=WHEEL):
    """Odd seeds put every sensor at a limit, even ones anywhere between."""
    draw = random.Random(seed)
    misplaced = {sensor: draw.choice((-2, 2)) if seed % 2 else draw.uniform(-2, 2) for sensor in SENSORS}
    return SensorheadWheel(seed, pockets, laps=(3, 12), misplaced=misplaced), misplaced


def play(wheel, bench, pocket):
    return bench.feed(wheel.advance(wheel.spin(pocket).over_at - wheel.now))


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 200), marks=pytest.mark.slow)])
def test_a_calibrated_head_reads_every_pocket_in_both_directions(seeds):
    refused = 0
    for seed in seeds:
        pockets = POCKETS["double_zero" if seed % 10 == 9 else "single_zero"]
        wheel, _ = misplaced_wheel(seed, pockets)
        wheel.place("17")
        offsets = calibrate(pulses_of(wheel.advance(30)), pockets.index("17"), len(pockets)).offsets
        bench = Bench(pockets, offsets)
        for pocket in pockets:
            directions = set()
            for _ in range(2):
                outcomes, evidence = play(wheel, bench, pocket), bench.verdicts[0].evidence
                refused += outcomes != [pocket]
                assert outcomes == [pocket] or evidence["doubt"] == "ball_moved", seed  # two strays agreed
                directions.add(evidence["rotor"])
            assert len(directions) == 2
    print(f"\n{len(seeds)} calibrated heads: {refused} spins refused")
    assert refused <= len(seeds) // 40


@pytest.mark.parametrize("sensor", ["P0", "P2", "Z0", "Z1"])
@pytest.mark.parametrize("pockets_out", [-2, -1, 0.7, 1.5])
def test_a_sensor_out_of_place_gives_unreadable_and_never_a_neighbour(sensor, pockets_out):
    wheel, bench = SensorheadWheel(1, laps=(4, 6), misplaced={sensor: pockets_out}), Bench()
    for pocket in WHEEL[::10]:
        assert play(wheel, bench, pocket) == ["unreadable"]
        assert [r.code for r in bench.readings if isinstance(r, Notice)] == ["stations_disagree"]


def test_stations_that_disagree_give_no_neighbour_even_when_pulses_are_lost():
    wheel, bench = SensorheadWheel(1, noise=0.1, laps=(4, 6), misplaced={"P0": 1, "P1": 1}), Bench()
    for pocket in WHEEL:
        assert not set(play(wheel, bench, pocket)) & set(WHEEL)


@pytest.mark.parametrize("seed", range(4))
def test_offsets_are_measured_through_noise(seed):
    wheel, misplaced = misplaced_wheel(2 * seed)
    wheel.noise = 0.03
    wheel.place("0")
    offsets = calibrate(pulses_of(wheel.advance(45)), 0, 37).offsets
    middle = (misplaced["Z0"] + misplaced["Z1"] + misplaced["Z2"]) / 3
    assert offsets == pytest.approx({s: (misplaced[s] - middle) * 360 / 37 for s in offsets}, abs=0.2)


def test_what_cannot_be_calibrated_is_explained():
    wheel = SensorheadWheel(1)
    wheel.place("0")
    pulses = pulses_of(wheel.advance(40))
    swapped = [(at, {"P1": "P2", "P2": "P1"}.get(sensor, sensor)) for at, sensor in pulses]
    jerky = [(at + 0.1 * (n * n % 5), sensor) for n, (at, sensor) in enumerate(pulses)]
    for given, index, complaint in (
        (pulses, 18, "check the pocket that you named"),
        ([pulse for pulse in pulses if pulse[1] != "P1"], 0, "too few pulses from P1"),
        (swapped, 0, "swapped"),
        (sorted(jerky), 0, "does not turn evenly"),
    ):
        with pytest.raises(CalibrationError, match=complaint):
            calibrate(given, index, 37)


@pytest.mark.parametrize("offsets", [{"R0": 1}, {"P0": 46}, {"P0": float("nan")}, {"p0": 1, "P0": 1}, [1]])
def test_bad_offsets_are_refused(offsets):
    with pytest.raises(ValidationError, match="offsets"):
        SensorheadSettings(driver="sensorhead", port="-", offsets=offsets)

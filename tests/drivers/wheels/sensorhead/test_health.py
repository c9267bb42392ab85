"""The head's health figures, from simulated bytes through the real decoder."""

import random

import pytest

from controller.adapters.device_health import DeviceMonitor
from controller.games.roulette.events import SpinResult
from simulators.setup import write_config
from simulators.wheels.hands import random_hand
from tests.drivers.wheels.sensorhead import measure_health
from tests.drivers.wheels.sensorhead.measure_health import Run
from tests.support.devices.sensorhead import Bench, rough_spins


@pytest.fixture
def config(tmp_path):
    return write_config(tmp_path, "roulette")


@pytest.fixture
def run(config):
    return Run(config, seed=1)


def problems_after(run, spins):
    for _ in range(spins):
        run.spin()
    return {each["part"]: each["problem"] for each in run.monitor.latest()["advice"]}


@pytest.mark.parametrize(
    ("ailment", "sensor", "level", "problem"),
    [
        ("wear", "R2", 0.4, "misses passes"),
        ("wear", "P0", 0.4, "misses passes"),
        ("dirty", "R0", 0.4, "gives false pulses"),
        ("dirty", "P1", 0.4, "gives false pulses"),
        ("lag", "Z1", 0.035, "gives its pulses late"),
        ("lag", "P2", 0.035, "gives its pulses late"),
        ("shift", "Z0", 0.3, "is 0.30 pocket clockwise of its place"),
        ("shift", "P1", -1, "is 1.00 pocket anticlockwise of its place"),
    ],
)
def test_an_ailing_sensor_is_named_with_its_ailment_until_it_is_mended(run, ailment, sensor, level, problem):
    run.wheel.degrade(ailment, sensor, level)
    assert {part: text[: len(problem)] for part, text in problems_after(run, 25).items()} == {sensor: problem}
    run.wheel.degrade(ailment, sensor, 0)
    assert problems_after(run, 25) == {}


def test_only_confirmed_pockets_show_a_head_that_is_out_by_a_whole_one(run):
    run.wheel.misalign(1)
    assert problems_after(run, 25).keys() == {"P0", "P1", "P2"}


@pytest.mark.parametrize("dead", [("Z0", "Z2"), ("P0", "P1")])
def test_two_dead_sensors_of_a_kind_are_both_named(run, dead):
    run.wheel.blinded.update(dead)
    assert problems_after(run, 2) == dict.fromkeys(dead, "misses passes (health 0.00)")


def test_a_bearing_is_named_before_it_costs_a_spin(run):
    assert run.monitor.latest()["drag"] == 0.002
    run.wheel.stiffness = 0.007
    assert (problems_after(run, 10), run.unread) == (
        {"bearing": "takes 0.7% of the rotor's speed a second"},
        0,
    )


def test_hands_and_bad_throws_are_not_blamed_on_a_part(run):
    draw, throw = random.Random(1), run.wheel.spin
    for _ in range(60):
        trouble = draw.choice(
            [{"hand": random_hand(draw)}, {"mishap": "short_spin"}, {"mishap": "same_direction"}]
        )
        run.wheel.spin = lambda trouble=trouble: throw(**trouble)
        run.spin()
        run.wheel.spin = throw
        problems_after(run, 2)
    assert run.ever_named == set()


def test_a_second_model_with_jitter_and_balls_off_centre_has_no_part_named(config):
    bench = Bench()
    monitor = DeviceMonitor(config, lambda: bench.decoder.pulses.copy())
    for data, pocket in rough_spins(200, noise=0.005):
        bench.feed(data)
        if pocket:
            facts = {
                "rotations": None,
                "rotations_source": "counted",
                "evidence": bench.verdicts[-1].evidence,
            }
            monitor.take(SpinResult(round=1, result={"pocket": pocket}, **facts))
        assert monitor.latest()["advice"] == []


@pytest.mark.integration("promtool")
def test_the_shipped_rules_name_declining_dead_and_creeping_sensors(tmp_path):
    assert measure_health.measure(tmp_path, runs=2, spins=100)

"""False alarms and detection, measured over many simulated wheels."""

from collections import defaultdict

import numpy as np
import pytest

from controller.games.roulette.bias import designs
from controller.games.roulette.bias.health import WheelHealth
from controller.games.roulette.wheels import POCKETS
from tests.support.devices.wheel_trials import NEVER, first_alarms, spin_wheels, steps_of

A_YEAR = 500_000  # spins, at one a minute


def long_run(test):
    return pytest.mark.slow(pytest.mark.timeout(3600)(test))


def describe(name, first):
    low, middle, high = np.quantile(first, (0.05, 0.5, 0.95), method="higher")
    share = np.mean(first <= 5000)
    print(f"\n{name}: {share:.1%} of {len(first)} within 5,000 spins; 5% {low}, median {middle}, 95% {high}")
    return share


@pytest.mark.parametrize("wheel", POCKETS)
def test_the_measured_statistic_is_the_production_one(wheel):
    size = len(POCKETS[wheel])
    spins = spin_wheels(1, 1500, 1, size, favoured=[5], factor=3.0)
    health = WheelHealth(wheel)
    for place, index in enumerate(spins[:, 0], 1):
        health.add_result(POCKETS[wheel][index], place)
    numbers = health.numbers()
    assert numbers.pockets.alarm
    assert first_alarms(designs.pockets(wheel), spins)[0][0] == numbers.pockets.raised_at
    assert first_alarms(designs.sectors(wheel), spins)[0][0] == (numbers.sectors.raised_at or NEVER)
    _, totals = first_alarms(designs.order(wheel), steps_of(wheel, spins))
    assert totals[0] == pytest.approx(sum(numbers.order.wealth), rel=1e-3)


@long_run
def test_false_alarms_on_fair_wheels():
    """The drop zone and the croupier are as bad as is allowed, which is the worst case for false alarms."""
    wheel, alarmed = "single_zero", defaultdict(list)
    for seed in range(4):
        spins, draw = spin_wheels(seed, 100_000, 250), np.random.default_rng(100 + seed)
        most = designs.DROP_SHARE_ALLOWED
        drops = draw.choice(6, spins.shape, p=np.array([most, most, 1 - 2 * most] * 2) / 2).astype(np.uint8)
        no_spins = (draw.random(spins.shape, np.float32) < designs.NO_SPIN_SHARE_ALLOWED).astype(np.uint8)
        for name, design, outcomes in (
            ("pockets", designs.pockets(wheel), spins),
            ("sectors", designs.sectors(wheel), spins),
            ("order", designs.order(wheel), steps_of(wheel, spins)),
            ("drop_zone", designs.drop_zone(), drops),
            ("no_spins", designs.no_spins(), no_spins),
        ):
            alarmed[name] += list(first_alarms(design, outcomes)[0] < NEVER)
    wheels = np.any(list(alarmed.values()), axis=0)
    print(f"\nfalse alarms: {wheels.sum()} of {len(wheels)}", {k: int(sum(v)) for k, v in alarmed.items()})
    assert wheels.mean() <= 0.01


@long_run
@pytest.mark.parametrize("wheel", POCKETS)
@pytest.mark.parametrize(
    ("design", "width", "factor"), [(designs.pockets, 1, 1.8), (designs.sectors, 9, 1.3)]
)
def test_a_bias_is_found_within_5000_spins(wheel, design, width, factor):
    spins = spin_wheels(7, 7000, 1000, len(POCKETS[wheel]), range(-4, width - 4), factor)
    assert describe(f"{wheel}, {width} x {factor}", first_alarms(design(wheel), spins)[0]) >= 0.99


@long_run
@pytest.mark.parametrize(
    ("design", "width", "factor"), [(designs.pockets, 1, 1.8), (designs.sectors, 9, 1.3)]
)
def test_a_wheel_that_goes_bad_after_a_year_is_found(design, width, factor):
    spins = np.concatenate(
        [spin_wheels(8, A_YEAR, 100), spin_wheels(9, 10_000, 100, 37, range(width), factor)]
    )
    first = first_alarms(design("single_zero"), spins)[0]
    delays = first[first > A_YEAR] - A_YEAR
    assert describe(f"after a year, {width} x {factor}", delays) >= 0.8
    assert delays.max() <= 10_000


@long_run
def test_a_signature_a_tilt_and_a_clumsy_croupier_are_found():
    wheel, draw = "single_zero", np.random.default_rng(10)
    spins = np.cumsum(spin_wheels(11, 7000, 1000, 37, range(10, 19), 1.3), axis=0) % 37
    drops = draw.choice(6, (2000, 1000), p=[0.3, 0.1, 0.1] * 2)
    no_spins = (draw.random((2000, 1000)) < 0.15).astype(np.uint8)
    assert describe("9 steps x 1.3", first_alarms(designs.order(wheel), steps_of(wheel, spins))[0]) >= 0.99
    assert describe("60% of drops", first_alarms(designs.drop_zone(), drops)[0]) >= 0.99
    assert describe("15% no spins", first_alarms(designs.no_spins(), no_spins)[0]) >= 0.99

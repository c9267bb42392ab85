"""Many noisy spins from two models that share no code, and their evidence read again."""

import json

import numpy as np
import pytest

from controller.games.roulette.spin import SpinJudge
from drivers.wheels.sensorhead import SensorheadSettings
from drivers.wheels.sensorhead.pocket import find_rest, sight
from drivers.wheels.sensorhead.rotor import Rotor
from drivers.wheels.sensorhead.track import ROTOR, follow
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.devices.sensorhead import WHEEL, Bench, measure, rim, rough_spins, simulated_spins, spin

MODELS = [simulated_spins, rough_spins]
TARGETS = [(0.0, 1.0), (0.02, 0.99), (0.05, 0.95)]
# Two strays that agree are the same pulses as a ball that was moved, so a long run has a few refusals.
# The second model has more strays, and its jitter lets them agree more easily.
STRAYS_AGREE = {simulated_spins: 0.0005, rough_spins: 0.003}


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("count", [40, *(pytest.param(n, marks=pytest.mark.slow) for n in (1500, 10_000))])
@pytest.mark.parametrize(("noise", "share_read"), TARGETS)
@pytest.mark.parametrize("model", MODELS)
def test_noise_costs_a_few_spins_and_never_gives_a_wrong_result(model, noise, share_read, count):
    accuracy = measure(model(count, noise))
    print(f"\n{model.__name__}, noise {noise}: {accuracy.read / accuracy.valid:.2%} read; {accuracy}")
    assert (accuracy.wrong_pockets, accuracy.results_from_invalid) == (0, 0)
    assert accuracy.read + int(STRAYS_AGREE[model] * accuracy.valid) >= share_read * accuracy.valid


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0.02, 0.05])
def test_noise_rarely_lifts_a_spin_of_exactly_nine_passes_over_the_line(noise):
    wheel = SensorheadWheel(1, noise=noise)
    spins = (wheel.spin(mishap="short_spin", passes=9) for _ in range(3000))
    counted = measure(
        (wheel.advance(truth.over_at - wheel.now), None) for truth in spins
    ).results_from_invalid
    print(f"\nnine passes, noise {noise}: {counted} of 3000 counted")
    assert counted <= 6


@pytest.mark.slow
@pytest.mark.parametrize("strays", [3, 4, 6])
def test_a_bouncing_ball_almost_never_passes_for_one_at_rest(strays):
    draw, size, batches = np.random.default_rng(strays), 1_000_000, 20
    by_three = by_our_rule = 0
    for _ in range(batches):
        times = np.sort(draw.uniform(0.5, draw.uniform(2, 6, (size, 1)), (size, strays)))
        stations, turn = draw.integers(3, size=times.shape), draw.uniform(4.2, 5.5, (size, 1))
        zero_at = -turn * draw.random((size, 1))  # when it passed station 0
        pockets = np.sort(((stations / 3 - (times - zero_at) / turn) * 37).round() % 37)
        for n in np.flatnonzero((pockets[:, 2:] == pockets[:, :-2]).any(axis=1)):  # the rest cannot agree
            pace, level = turn[n, 0] / 3, (0, 0, 0)
            zero = follow([(zero_at[n, 0] + step * pace, step % 3) for step in range(10)], ROTOR, level)
            seen = sight(
                list(zip(times[n].tolist(), stations[n].tolist(), strict=True)), Rotor(zero, level), level, 37
            )
            known_outcome = [seen[:count] for count in range(3, strays + 1)]
            by_three += any(find_rest(each, ring_is_quiet=True) for each in known_outcome)
            by_our_rule += any(find_rest(each, ring_is_quiet=False) for each in known_outcome)
    print(f"\n{strays} strays, {size * batches:,} balls: {by_three} agree thrice, {by_our_rule} rest")
    assert by_our_rule <= 2 < by_three


def reread(evidence):
    judge = SpinJudge(3)
    return [verdict for r in SensorheadSettings.reread(evidence, WHEEL) if (verdict := judge.read(r))]


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("count", [20, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", MODELS)
def test_the_raw_pulses_in_the_evidence_give_the_same_verdict(model, count):
    bench, checked = Bench(), 0
    for data, _ in model(count, noise=0.12, seed=2):
        bench.feed(data)
        for verdict in bench.verdicts:
            stored = json.loads(json.dumps(verdict.evidence))
            assert reread(stored | {"rotations": 99, "pocket_readings": []}) == [verdict]
            checked += 1
    assert checked >= 0.9 * count


def test_spins_cut_short_by_another_throw_are_read_again_alike():
    for pause in (1.7, 6):
        bench = Bench()
        assert bench.play(rim(13, (2.1,)) + spin(rim(16, (0.7,), 10.4 + pause))) == ["ball_lost", "17"]
        assert [reread(verdict.evidence)[0] for verdict in bench.verdicts] == bench.verdicts


@pytest.mark.parametrize(
    "damage",
    [{"pulses": "R3@1"}, {"pulses": None}, {"until": "1"}, {"offsets": {"P0": 400}}, {"launched": -1}],
)
def test_malformed_evidence_is_refused_by_name(damage):
    bench = Bench()
    bench.play(spin(rim(10)))
    with pytest.raises(ValueError, match=f"malformed: {next(iter(damage))}"):
        reread(bench.verdicts[0].evidence | damage)

"""Runs the production tests' designs over many wheels at once. A test holds it equal to `Evidence`."""

import numpy as np

from controller.games.roulette.bias import designs
from controller.games.roulette.bias.evidence import allowance
from controller.games.roulette.wheels import POCKETS

NEVER = np.iinfo(np.int64).max


def first_alarms(design, outcomes):
    """For outcomes[spin, wheel]: each wheel's first spin in alarm, from 1, and its last total wealth."""
    ratios = np.array(design.ratios, dtype=np.float32)
    wheels, suspicions = outcomes.shape[1], ratios.shape[1]
    wealth, ones = np.zeros((wheels, suspicions), np.float32), np.ones(suspicions, np.float32)
    first = np.full(wheels, NEVER)
    for seen, outcome in enumerate(outcomes):
        wealth += np.float32(allowance(seen) / suspicions)
        wealth *= ratios[outcome]
        totals = wealth @ ones
        if totals.max() >= 1 / design.rate:
            crossed = totals >= 1 / design.rate
            first[crossed] = np.minimum(first[crossed], seen + 1)
            wealth[crossed] = 0  # only the first crossing matters, and this keeps it finite
    return first, totals


def steps_of(wheel, spins):
    size = range(len(POCKETS[wheel]))
    table = np.array([[designs.order_outcome(wheel, a, b) for b in size] for a in size], dtype=np.uint8)
    return table[spins[:-1], spins[1:]]


def spin_wheels(seed, spins, wheels, size=37, favoured=(), factor=1.0):
    """Each favoured pocket has `factor` times its fair chance."""
    chances = np.full(size, (1 - len(favoured) * factor / size) / (size - len(favoured)))
    chances[list(favoured)] = factor / size
    draw = np.random.default_rng(seed)
    return np.stack([draw.choice(size, spins, p=chances).astype(np.uint8) for _ in range(wheels)], axis=1)

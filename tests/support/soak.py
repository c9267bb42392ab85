from itertools import count, islice
from random import Random

from simulators.soak.house import draw_setup


def seeds_for(game, device, how_many):
    """The first seeds that pick this device, when only this game is played."""
    return list(
        islice((seed for seed in count() if draw_setup(Random(seed), [game]).device == device), how_many)
    )

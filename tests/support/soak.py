from itertools import count, islice
from random import Random

from simulators.soak.house import draw_device


def seeds_for(device, how_many):
    """The first seeds that pick this device."""
    return list(islice((seed for seed in count() if draw_device(Random(seed)) == device), how_many))

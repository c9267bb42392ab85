"""The bets that the benchmark places: a fixed, seeded mix over the whole layout."""

import random
import uuid
from collections.abc import Iterator

from controller.core.events import BetSlip
from controller.games.roulette import layout

BETS = 100_000
PLAYERS = 2000
BATCH = 1000


def player_names(count: int = PLAYERS) -> list[str]:
    return [f"player-{number}" for number in range(count)]


def batches(tag: str, bets: int = BETS, random_ids: bool = False) -> Iterator[list[BetSlip]]:
    """Two thirds inside, a third outside and a few call bets. Ids rise, unless `random_ids`."""
    draw, players = random.Random(tag), player_names()
    positions = layout.positions("single_zero").values()
    inside = [place.name for place in positions if place.inside]
    outside = [place.name for place in positions if not place.inside]
    calls = ["voisins", "tiers", "orphelins", "jeu-zero", "neighbours-17-2"]
    for first in range(0, bets, BATCH):
        yield [
            {
                "id": str(uuid.UUID(int=draw.getrandbits(128))) if random_ids else f"{tag}-{number:08}",
                "player": players[number % PLAYERS],
                "on": draw.choice(draw.choices((inside, outside, calls), (65, 33, 2))[0]),
                "stake": 100 * draw.randint(5, 20),
            }
            for number in range(first, min(first + BATCH, bets))
        ]

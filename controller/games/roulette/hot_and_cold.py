"""The numbers that came most and least often of late, as a pole sign shows them."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Annotated, TypedDict

from msgspec import Meta

from controller.core.actors import Actor
from controller.core.commands.queries import CachedQuery
from controller.core.events import RoundCorrected, RoundSettled, RoundVoid
from controller.core.round.table import AnyTable

ROUNDS = 200
SHOWN = 4


class Hits(TypedDict):
    pocket: str
    hits: int


class HotAndCold(TypedDict):
    spins: Annotated[int, Meta(description=f"The results among the last {ROUNDS} rounds.")]
    hot: Annotated[list[Hits], Meta(description="Most hits first; of equals, the one that came last.")]
    cold: Annotated[list[Hits], Meta(description="Fewest hits first; of equals, the one longest away.")]
    hits: Annotated[dict[str, int], Meta(description="By pocket, for each that came.")]


def hot_and_cold(newest_first: Sequence[str], pockets: Sequence[str]) -> HotAndCold:
    hits = Counter(pocket for pocket in newest_first if pocket in pockets)  # the wheel may have been changed
    seen = [Hits(pocket=pocket, hits=count) for pocket, count in hits.most_common()]
    unseen = [Hits(pocket=pocket, hits=0) for pocket in pockets if pocket not in hits]
    cold = [*unseen, *reversed(seen)] if seen else []
    return {"spins": hits.total(), "hot": seen[:SHOWN], "cold": cold[:SHOWN], "hits": dict(hits)}


class ReadHotAndCold(CachedQuery):
    """Roulette: the numbers that came most and least often, without void rounds and after corrections."""

    path = "hot-and-cold"
    changed_by = (RoundSettled, RoundVoid, RoundCorrected)

    def run(self, table: AnyTable, by: Actor) -> HotAndCold:
        self.check_game(table)
        rounds = table.history.rounds_from(table.state.round, backwards=True)
        ended = islice((past for past in rounds if past.status != "open"), ROUNDS)
        results = [past.result["pocket"] for past in ended if past.status == "settled" and past.result]
        return hot_and_cold(results, table.state.settings.pockets)

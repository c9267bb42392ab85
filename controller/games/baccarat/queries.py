"""What anyone may ask of a baccarat table."""

from typing import Annotated

from msgspec import Meta

from controller.core.actors import Actor
from controller.core.commands.queries import CachedQuery
from controller.core.events import Result, RoundCorrected
from controller.core.round.table import AnyTable
from controller.games.baccarat.roads import Roads, draw
from controller.games.cards.events import Shuffled


class ShoeRoads(Roads):
    version: Annotated[int, Meta(description="As `roads_version` in `GET /v1/table`.")]


class ReadRoads(CachedQuery):
    """Baccarat: this shoe's five roads and its counts, without void hands and after corrections."""

    path = "roads"
    changed_by = (Result, RoundCorrected, Shuffled)

    def run(self, table: AnyTable, by: Actor) -> ShoeRoads:
        self.check_game(table)
        state = table.state
        return {"version": state.roads_version, **draw(state.shoe_hands)}

"""What people say at a wheel."""

from typing import Annotated, Literal

from pydantic import Field

from controller.core.actors import WITNESS, Actor
from controller.core.commands import Call, Done, table_as
from controller.core.table import AnyTable
from controller.games.roulette.table import RouletteTable

Pocket = Annotated[str, Field(max_length=8)]


class CallNoSpin(Call):
    """Roulette: this ball does not count."""

    path = "table/no-spin"

    def act(self, table: AnyTable, by: Actor) -> None:
        table_as(RouletteTable, table).call_no_spin(by, self.reason)


class DollyPlaced(Done):
    status: Literal["confirmed", "disputed"]


class PlaceDolly(Call):
    """Roulette: confirms the pocket. A supervisor enters one that is disputed or was not read."""

    path = "table/dolly"
    pocket: Pocket

    def act(self, table: AnyTable, by: Actor) -> None:
        table_as(RouletteTable, table).place_dolly(by, self.pocket, self.reason)

    def perform(self, table: AnyTable, by: Actor) -> DollyPlaced:
        done = super().perform(table, by)
        return {**done, "status": "confirmed" if table.state.result else "disputed"}


class WitnessPocket(Call):
    """Roulette: the pocket in which a second reader saw the ball. It has one word for each ball."""

    path, roles = "table/witness", (WITNESS,)
    pocket: Pocket

    def act(self, table: AnyTable, by: Actor) -> None:
        table_as(RouletteTable, table).witness(by, self.pocket)


COMMANDS = (CallNoSpin, PlaceDolly, WitnessPocket)

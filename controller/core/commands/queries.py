"""Commands that only read the table as it is now."""

from typing import Annotated, ClassVar, TypedDict

from msgspec import Meta

from controller.core.actors import ALL_ROLES, STAFF, VIEWER, Actor
from controller.core.commands.base import Command
from controller.core.events import BetsAccepted, BetWithdrawn, Configured, Event, RoundOpened
from controller.core.round import views
from controller.core.round.table import AnyTable


class Query(Command):
    only_reads = True


class CachedQuery(Query):
    """A GET with one answer for everyone, which is cached until an event in `changed_by`."""

    roles: ClassVar[tuple[str, ...]] = ALL_ROLES
    changed_by: ClassVar[tuple[type[Event], ...]]

    def check_game(self, table: AnyTable) -> None:
        table.state.procedure.check_game(type(self), table.state.house.game, 404)


class ReadTable(Query):
    def run(self, table: AnyTable, by: Actor) -> views.TableView:
        return views.table_view(table)


class ReadPlayer(Query, kw_only=True):
    player: str

    def check_sender(self, by: Actor) -> None:
        by.check_player(self.player)

    def run(self, table: AnyTable, by: Actor) -> views.PlayerView:
        return views.player_view(table.state, self.player)


class ListPlayers(Query, kw_only=True):
    after: str
    limit: int

    def run(self, table: AnyTable, by: Actor) -> views.PlayersPage:
        return views.players_page(table.state.ledger, self.after, self.limit)


class Takings(TypedDict):
    players: int  # with a stake on the table
    staked: int
    takings: int


class ReadTakings(Query):
    def run(self, table: AnyTable, by: Actor) -> Takings:
        ledger = table.state.ledger
        staked = ledger.balances["staked"]
        return Takings(players=len(staked), staked=sum(staked.values()), takings=ledger.takings)


class Stakes(TypedDict):
    round: int
    stakes: Annotated[dict[str, int], Meta(description="By position.")]


class ReadStakes(CachedQuery):
    """All players' bets in this round added together, as the chips on the layout show them."""

    path, roles = "stakes", (VIEWER, *STAFF)
    changed_by = (RoundOpened, BetsAccepted, BetWithdrawn)

    def run(self, table: AnyTable, by: Actor) -> Stakes:
        totals = table.state.book.totals
        stakes = {position: sum(amounts.values()) for position, amounts in totals.items() if amounts}
        return {"round": table.state.round, "stakes": stakes}


class WagerView(TypedDict):
    on: str
    kind: str
    chips: dict[str, int]


class Wagers(TypedDict):
    wagers: list[WagerView]


class ListWagers(CachedQuery):
    """Every bet on offer, with the chips that it puts on each position."""

    path, changed_by = "wagers", (Configured,)

    def run(self, table: AnyTable, by: Actor) -> Wagers:
        wagers = table.state.rules.wagers().values()
        return {
            "wagers": [{"on": each.name, "kind": each.kind, "chips": dict(each.chips)} for each in wagers]
        }

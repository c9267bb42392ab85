"""The table as it is now."""

from importlib.metadata import version
from typing import Annotated, Any, Literal, NotRequired, TypedDict, get_type_hints

import msgspec

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import (
    ALL_ROLES,
    STAFF,
)
from controller.core.commands.base import Reply
from controller.core.commands.queries import ReadTable
from controller.core.round.views import TableView, table_for
from controller.games import GAMES

VERSION = version("tableside")

routes = Routes()


class Me(TypedDict):
    name: str
    role: str
    id_prefix: str
    version: str
    timezone: Annotated[str, msgspec.Meta(description="The table's, as its reports use it.")]


def _any_table() -> Any:
    """The type of the common view, with each game's own fields as optional ones."""
    fields = get_type_hints(TableView, include_extras=True)
    fields["game"] = Literal[*GAMES]
    outcomes = msgspec.json.schema_components(game.outcome for game in GAMES.values())[1]
    any_outcome = {"anyOf": [*outcomes.values(), {"type": "null"}]}
    fields["result"] = Annotated[Any, msgspec.Meta(extra_json_schema=any_outcome)]
    for game in GAMES.values():
        own = get_type_hints(get_type_hints(game.table.view)["return"], include_extras=True)
        fields |= {name: NotRequired[kind] for name, kind in own.items()}
    return TypedDict("Table", fields)  # type: ignore[operator]


@routes.add("GET", "me", ALL_ROLES)
async def whoami(api: Api, caller: Caller) -> Me:
    """Who this token is. A player's token must start every id with `id_prefix`."""
    actor, zone = caller.actor, api.table.config.table.timezone
    return Me(name=actor.name, role=actor.role, id_prefix=actor.id_prefix, version=VERSION, timezone=zone)


@routes.add("GET", "table", ALL_ROLES, reply=_any_table())
async def read_table(api: Api, caller: Caller) -> Reply:
    """The phase, round, fault, limits and rules."""
    return table_for(caller.actor.role, msgspec.json.decode(await api.ask(caller, ReadTable())))


@routes.add(
    "GET",
    "wheel-health",
    STAFF,
    reply=next(game.wheel_health for game in GAMES.values() if game.wheel_health),
)
async def read_wheel_health(api: Api, caller: Caller) -> bytes:
    """The bias tests after the last round, each pocket's count in wheel order, and the sensors' health."""
    api.check_not_blocked()  # after a start, the counts may hold a result that the replica does not
    return await api.table.ask("wheel", caller.actor)

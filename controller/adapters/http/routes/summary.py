"""All that the floor page shows of one table."""

from contextlib import suppress
from typing import Annotated, Any, Literal, TypedDict

import msgspec
from aiohttp import web
from msgspec import Meta

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes, json_response
from controller.core.actors import AUDITOR, SUPERVISOR
from controller.core.commands.queries import ReadTable, ReadTakings, Takings
from controller.core.refusal import Refusal
from drivers.health import Advice

routes = Routes()


class Money(TypedDict):
    players: Annotated[int, Meta(description="Those with a stake on the table.")]
    staked: int
    hold: Annotated[int | None, Meta(description="Today's. Null for a moment as the day or the API starts.")]


class Equipment(TypedDict):
    advice: Annotated[list[Advice], Meta(description="The device's parts that need a technician.")]
    wheel_alarm: Annotated[bool, Meta(description="The wheel shows a bias, or has repeated results.")]
    spare: Annotated[Literal["ready", "behind", "none"] | None, Meta(description="Null without a replica.")]


class Summary(TypedDict):
    table: Annotated[dict[str, Any], Meta(description="As `GET /v1/table` gives it.")]
    money: Annotated[Money | None, Meta(description="Null while the table is cut off from its replica.")]
    equipment: Equipment


@routes.add("GET", "summary", [SUPERVISOR, AUDITOR], reply=Summary)
async def read_summary(api: Api, caller: Caller) -> web.StreamResponse:
    """The table, its stakes, today's hold and its equipment's health. It may be asked every second."""
    summary = {
        "table": msgspec.Raw(await api.ask(caller, ReadTable())),
        "money": await _money(api, caller),
        "equipment": msgspec.Raw(await api.table.ask("equipment", caller.actor)),
    }
    return json_response(summary, headers={"Cache-Control": "no-store"})


async def _money(api: Api, caller: Caller) -> Money | None:
    with suppress(Refusal):
        now = msgspec.json.decode(await api.ask(caller, ReadTakings()), type=Takings)
        opening = api.day_opening.takings()
        hold = None if opening is None else now["takings"] - opening
        return Money(players=now["players"], staked=now["staked"], hold=hold)
    return None

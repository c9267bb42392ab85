"""The pit's log."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query
from pydantic import AwareDatetime, BeforeValidator, Field
from typing_extensions import TypedDict

from controller.adapters.http.api import Api, Json
from controller.core.actors import SUPERVISOR
from controller.core.acts import ActKind
from controller.core.audience import Shown, for_staff
from controller.core.commands.base import MAX_INTEGER, Id, RoundNumber
from controller.core.events import timestamp
from controller.journal.acts import ActFilter, latest_acts


def _no_bare_number(text: str) -> str:
    """Pydantic would take 20270115 for seconds since 1970."""
    if ":" not in text:
        raise ValueError("give a date, a time and a zone, as in 2027-01-15T21:30:00Z")
    return text


Time = Annotated[
    AwareDatetime,
    Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC)),
    BeforeValidator(_no_bare_number),
]


class Entry(TypedDict):
    kind: ActKind
    event: Shown


class Log(TypedDict):
    entries: list[Entry]
    next: int | None


def as_timestamp(time: datetime | None) -> str | None:
    return timestamp(time.timestamp()) if time else None


def add_routes(api: Api) -> None:
    @api.route("GET", "log", [SUPERVISOR], Log)
    def read_log(
        kind: Annotated[tuple[ActKind, ...], Query(description="It may be given more than once.")] = (),
        by: Annotated[Id | None, Query()] = None,
        round: Annotated[RoundNumber | None, Query()] = None,
        since: Annotated[Time | None, Query()] = None,
        until: Annotated[Time | None, Query()] = None,
        before: Annotated[RoundNumber, Query()] = MAX_INTEGER,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
    ) -> Json:
        """Every act of staff and every fault, newest first. Pass `next` as `before` for more."""
        wanted = ActFilter(kind, by, round, as_timestamp(since), as_timestamp(until))
        with api.journal() as journal:
            acts = latest_acts(journal, wanted, before, limit + 1)
        entries = [
            Entry(kind=act.kind, event=for_staff(act.event, SUPERVISOR, False)) for act in acts[:limit]
        ]
        for entry in entries:
            entry["event"].pop("evidence", None)  # it is long, and the round's recall has it
        return Json(Log(entries=entries, next=acts[limit - 1].event.seq if len(acts) > limit else None))

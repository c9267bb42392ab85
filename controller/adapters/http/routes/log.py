"""The pit's log, and the names by which the pit searches."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, TypedDict

from msgspec import Meta

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import (
    SUPERVISOR,
)
from controller.core.acts import ActKind
from controller.core.audience import Shown, for_staff
from controller.core.commands.base import MAX_INTEGER, Id, RoundNumber
from controller.core.events import timestamp
from controller.core.refusal import Refusal
from controller.journal.acts import ActFilter, latest_acts
from controller.journal.names import Among, names_like

Time = Annotated[str, Meta(max_length=64, extra_json_schema={"format": "date-time"})]

routes = Routes()


class Entry(TypedDict):
    kind: ActKind
    event: Shown


class Log(TypedDict):
    entries: list[Entry]
    next: int | None


class Names(TypedDict):
    names: list[str]


def as_timestamp(name: str, text: str | None) -> str | None:
    """A time from a query, spelt as the journal spells it."""
    if text is None:
        return None
    with suppress(ValueError):
        time = datetime.fromisoformat(text.upper())
        if time.tzinfo and 1970 <= time.year < 9999:
            return timestamp(time.timestamp())
    raise Refusal(
        "bad_request", f"url.{name}: give a date, a time and a zone, as in 2027-01-15T21:30:00Z", 422
    )


@routes.add("GET", "log", [SUPERVISOR])
def read_log(
    api: Api,
    caller: Caller,
    kind: tuple[ActKind, ...] = (),
    by: Id | None = None,
    round: RoundNumber | None = None,
    since: Time | None = None,
    until: Time | None = None,
    before: RoundNumber = MAX_INTEGER,
    limit: Annotated[int, Meta(ge=1, le=200)] = 50,
) -> Log:
    """Acts of staff and faults, newest first. `kind` may repeat. Pass `next` as `before` for more."""
    wanted = ActFilter(kind, by, round, as_timestamp("since", since), as_timestamp("until", until))
    with api.journal() as journal:
        acts = latest_acts(journal, wanted, before, limit + 1)
    entries = [Entry(kind=act.kind, event=for_staff(act.event, SUPERVISOR, False)) for act in acts[:limit]]
    for entry in entries:
        entry["event"].pop("evidence", None)  # it is long, and the round's recall has it
    return Log(entries=entries, next=acts[limit - 1].event.seq if len(acts) > limit else None)


@routes.add("GET", "names", [SUPERVISOR])
def list_names(api: Api, caller: Caller, like: Id, among: Among = "players") -> Names:
    """Recent players, or people in the log, whose names hold `like` or are spelt nearly so."""
    with api.journal() as journal:
        return Names(names=names_like(journal, like, among))

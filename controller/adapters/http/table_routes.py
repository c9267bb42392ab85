"""Watching the table, and what croupiers and supervisors do at it."""

import time
from importlib.metadata import version
from typing import Annotated, Any, Literal, NotRequired, Union, get_type_hints

from fastapi import Header, Query, Request
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from controller.adapters.http import limits
from controller.adapters.http.api import STREAM, Api, Json, checked, header, sender
from controller.adapters.http.bulletins import add_bulletin
from controller.adapters.http.deadlines import Deadlines
from controller.adapters.http.frames import Audience
from controller.adapters.http.hub import EventHub, Subscriber
from controller.adapters.http.stream import EventStream
from controller.core.actors import ALL_ROLES, PLAYER, STAFF
from controller.core.commands.base import MAX_INTEGER
from controller.core.commands.queries import CachedQuery, ListWagers, ReadStakes, ReadTable
from controller.core.refusal import Refusal
from controller.core.round.views import TableView, table_for
from controller.games import GAMES

VERSION = version("tableside")


class Me(TypedDict):
    name: str
    role: str
    id_prefix: str
    version: str


class Ticket(TypedDict):
    ticket: str
    seconds: int


Seq = Annotated[int | None, Field(ge=0, le=MAX_INTEGER)]


class StreamQuery(BaseModel):
    after: Seq = Field(None, description="As `Last-Event-ID`.")
    ticket: str = Field("", description="In place of a token: see `/v1/stream-tickets`.")
    detail: bool = Field(False, description="Include every bet and each player's payout.")
    table: bool = Field(False, description="Also send `GET /v1/table` as `table` events.")


class Resume(BaseModel):
    seq: Seq = Field(alias="last-event-id")


def _any_table() -> Any:
    """The common view, with each game's own fields as optional ones."""
    fields = get_type_hints(TableView, include_extras=True)
    fields["game"] = Literal[*GAMES]
    fields["result"] = Union[None, *(game.outcome for game in GAMES.values())]
    for game in GAMES.values():
        own = get_type_hints(get_type_hints(game.table.view)["return"])
        fields |= {name: NotRequired[kind] for name, kind in own.items()}
    return TypedDict("Table", fields)  # type: ignore[operator]


def add_routes(api: Api) -> None:
    hub, unread = EventHub(api.table), Deadlines(limits.UNREAD_SECONDS)
    api.tokens.on_new_users = hub.wake_users
    games = GAMES.values()
    add_bulletin(api, ListWagers)
    add_bulletin(api, ReadStakes)
    for kind in dict.fromkeys(
        kind for game in games for kind in game.procedure.commands if "{" not in kind.path
    ):
        if issubclass(kind, CachedQuery):
            add_bulletin(api, kind)
        else:
            api.add_command(kind)

    @api.route("GET", "me", ALL_ROLES, Me)
    async def whoami(request: Request) -> Json:
        """Who this token is. A player's token must start every id with `id_prefix`."""
        by = sender(request)
        return Json(Me(name=by.name, role=by.role, id_prefix=by.id_prefix, version=VERSION))

    @api.route("GET", "table", ALL_ROLES, _any_table())
    async def read_table(request: Request) -> Json:
        """The phase, round, fault, limits and rules."""
        return Json(table_for(sender(request).role, await api.submit(request, ReadTable())))

    @api.route("GET", "wheel-health", STAFF, next(filter(None, (game.wheel_health for game in games))))
    async def read_wheel_health() -> Json:
        """The bias tests as they stood after the last round, and each pocket's count in wheel order."""
        api.check_not_blocked()  # after a start, the counts may hold a result that was never told
        return Json(await api.table.ask("wheel"))

    @api.route("POST", "stream-tickets", ALL_ROLES, Ticket)
    async def issue_ticket(request: Request) -> Json:
        """A ticket that opens the event stream in this token's name, and nothing else, for a short while."""
        ticket = api.tokens.issue_ticket(request.scope["token_digest"], time.monotonic())
        return Json(Ticket(ticket=ticket, seconds=limits.TICKET_SECONDS))

    @api.route("GET", "events", ALL_ROLES, None)
    async def stream_events(
        request: Request,
        query: Annotated[StreamQuery, Query()],
        last_event_id: Annotated[Seq, Header()] = None,
    ) -> EventStream:
        """Server-sent events, from now or after `Last-Event-ID`."""
        by, digest, head = sender(request), request.scope["token_digest"], api.table.feed.head
        start = next(seq for seq in (last_event_id, query.after, head) if seq is not None)
        if start > head:
            raise Refusal(
                "past_the_end", f"The journal ends at event {head}. Compare `journal_id`: was it restored?"
            )
        if start < head:
            api.check_not_blocked()  # a table that has just started cannot know how much of its past was told
            api.table.feed.check_at_hand(start)
        player = by.name if by.role == PLAYER else ""
        subscriber = Subscriber(by.role, player, Audience.of(by, query.detail), start, query.table)
        return EventStream(hub, subscriber, lambda: api.tokens.holder(digest) == by, unread)

    async def stream_events_directly(request: Request) -> EventStream:
        resume = checked(Resume, "header", {"last-event-id": header(request, b"last-event-id")})
        return await stream_events(
            request, checked(StreamQuery, "query", dict(request.query_params)), resume.seq
        )

    api.short_cuts["GET", STREAM] = ALL_ROLES, stream_events_directly

"""The stream of server-sent events, and the tickets that open it."""

import asyncio
from contextlib import suppress
from typing import Annotated, TypedDict

import msgspec
from aiohttp import web
from msgspec import Meta

from controller.adapters.http import limits
from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.adapters.http.stream.frames import Audience
from controller.adapters.http.stream.hub import Subscriber
from controller.core.actors import (
    ALL_ROLES,
    PLAYER,
)
from controller.core.commands.base import MAX_INTEGER
from controller.core.refusal import Refusal
from controller.journal.records import JournalError

Seq = Annotated[int, Meta(ge=0, le=MAX_INTEGER, description="The header `Last-Event-ID` overrides it.")]
_HEADERS = {
    "Content-Type": "text/event-stream; charset=utf-8",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
}

routes = Routes()


class Ticket(TypedDict):
    ticket: str
    seconds: int


@routes.add("POST", "stream-tickets", ALL_ROLES)
async def issue_ticket(api: Api, caller: Caller) -> Ticket:
    """A ticket that opens the event stream in this token's name, and nothing else, for a short while."""
    return Ticket(ticket=api.tokens.issue_ticket(caller.token_digest), seconds=limits.TICKET_SECONDS)


@routes.add("GET", "events", ALL_ROLES, reply=None)
async def stream_events(
    api: Api,
    caller: Caller,
    after: Seq | None = None,
    ticket: Annotated[str, Meta(description="In place of a token: see `/v1/stream-tickets`.")] = "",
    detail: Annotated[bool, Meta(description="Include every bet and each player's payout.")] = False,
    table: Annotated[bool, Meta(description="Also send `GET /v1/table` as `table` events.")] = False,
) -> web.StreamResponse:
    """Server-sent events, from now or after `Last-Event-ID`."""
    actor, hub, loop = caller.actor, api.hub, asyncio.get_running_loop()
    start = _starting_point(api, caller.request.headers.get("Last-Event-ID", after))
    player = actor.name if actor.role == PLAYER else ""
    subscriber = Subscriber(actor.role, player, Audience.of(actor, detail), start, table)
    response = web.StreamResponse(headers=_HEADERS)
    # Whatever ends the stream, the subscriber loses nothing if it connects again.
    with suppress(ConnectionError, Refusal, JournalError), hub.subscription(subscriber):
        await response.prepare(caller.request)
        await response.write(b"retry: 1000\n\n")
        while True:
            frames = await hub.read(subscriber)
            api.check_token(caller)  # only now, since reading may have waited for the disk
            await response.write(frames or b":\n\n")
            if hub.has_ended_for(subscriber):
                break
            if not subscriber.woken:
                subscriber.sleep = loop.create_future()
                await subscriber.sleep
    return response


def _starting_point(api: Api, asked: str | int | None) -> int:
    head = api.table.feed.head
    try:
        start: int = head if asked is None else msgspec.convert(asked, Seq, strict=False)
    except ValueError:
        raise Refusal("bad_request", "Last-Event-ID: give the `seq` of an event.", 422) from None
    if start > head:
        raise Refusal(
            "past_the_end", f"The journal ends at event {head}. Compare `journal_id`: was it restored?"
        )
    if start < head:
        api.check_not_blocked()  # a table that has just started cannot know how much the replica has
        api.table.feed.check_at_hand(start)
    return start

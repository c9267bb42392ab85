"""The table's camera: live, and each round's clip."""

import asyncio
import time
from contextlib import aclosing, suppress
from typing import Annotated, TypedDict

from aiohttp import web
from msgspec import Meta

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import ALL_ROLES, SUPERVISOR
from controller.core.commands.base import RoundNumber
from controller.core.events import ClipTimes
from controller.core.refusal import Refusal
from controller.journal.clips import FoundPart, RoundFootage, footage_of

PartNumber = Annotated[int, Meta(ge=1, le=1000, description="By default, the one in which bets closed.")]

routes = Routes()


class VideoTicket(TypedDict):
    url: Annotated[str, Meta(description="The WHEP address.")]
    ticket: Annotated[str, Meta(description="Send it there within 30 seconds, as a bearer token.")]


class Clip(TypedDict):
    parts: list[ClipTimes]
    main_part: Annotated[int, Meta(description="The one in which bets closed, counted from 1.")]
    keep_until: Annotated[str | None, Meta(description="Null unless it comes from the table's own disk.")]


@routes.add("POST", "video-tickets", ALL_ROLES)
async def issue_video_ticket(api: Api, caller: Caller) -> VideoTicket:
    """Where the live video is, and a ticket that opens it and nothing else."""
    if not (api.video.live and api.video.live.url):
        raise Refusal("no_video", "This table has no live video.", 404)
    return VideoTicket(url=api.video.live.url, ticket=api.video.live.ticket())


@routes.add("GET", "rounds/{n}/video/parts", [SUPERVISOR])
async def list_clip_parts(api: Api, caller: Caller, n: RoundNumber) -> Clip:
    """The times that a round's clip covers. A break in the recording, or a long wait, divides it."""
    footage, parts = await _find(api, n)
    keep_until = footage.kept.keep_until if footage.kept and parts[0].file else None
    return Clip(
        parts=[part.times() for part in parts], main_part=_main(footage, parts), keep_until=keep_until
    )


@routes.add("GET", "rounds/{n}/video", [SUPERVISOR], reply=bytes)
async def read_clip(api: Api, caller: Caller, n: RoundNumber, part: PartNumber | None = None) -> object:
    """A round's clip, as `video/mp4`. For a round in play, it runs up to now."""
    footage, parts = await _find(api, n)
    if part and part > len(parts):
        raise Refusal("no_video", f"That clip has no part {part}.", 404)
    response = web.StreamResponse(headers={"Content-Type": "video/mp4", "Cache-Control": "no-store"})
    async with aclosing(api.video.clips.read(parts[(part or _main(footage, parts)) - 1])) as chunks:
        first = await anext(chunks, b"")  # until now a failure can still be told as a refusal
        api.check_token(caller)
        with suppress(Refusal, OSError):
            await response.prepare(caller.request)
            await response.write(first)
            async for chunk in chunks:
                await response.write(chunk)
            return response
    if caller.request.transport:
        caller.request.transport.abort()  # so that a clip which was cut short does not look whole
    return response


async def _find(api: Api, number: int) -> tuple[RoundFootage, list[FoundPart]]:
    def read() -> RoundFootage:
        with api.journal() as journal:
            return footage_of(journal, number, time.time())

    footage = await asyncio.to_thread(read)
    if not (parts := await api.video.clips.parts(footage)):
        raise Refusal("no_video", f"There is no recording of round {number}.", 404)
    return footage, parts


def _main(footage: RoundFootage, parts: list[FoundPart]) -> int:
    return min(len(parts), 1 + sum(part.span.end <= footage.bets_closed_at for part in parts))

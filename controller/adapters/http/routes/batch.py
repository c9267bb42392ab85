"""Routes that serve many players in one request, for a platform that stands between them and the table."""

import asyncio
from typing import Annotated, Any, TypedDict

import msgspec
from msgspec import Meta

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import PLATFORM, PLAYER
from controller.core.commands.base import Body
from controller.core.commands.money import ChangeBets, Decide, PlaceBets
from controller.core.commands.queries import ReadPlayer
from controller.core.refusal import Refusal

MAX_REQUESTS = 1000

Digest = Annotated[
    str, Meta(min_length=64, max_length=64, description="A token's SHA-256, in lower-case hex.")
]

routes = Routes()


class TokenDigests(Body):
    token_sha256: Annotated[list[Digest], Meta(max_length=MAX_REQUESTS)]


class Holder(TypedDict):
    name: str
    role: str


class Holders(TypedDict):
    holders: list[Holder | None]


@routes.add("POST", "token-holders", [PLATFORM])
async def find_holders(api: Api, caller: Caller, body: TokenDigests) -> Holders:
    """Who holds each token, in order. A token that is unknown or has ended gives null."""
    api.check_token(caller)
    actors = map(api.tokens.holder, body.token_sha256)
    return {"holders": [{"name": each.name, "role": each.role} if each else None for each in actors]}


class _Batched(Body, tag_field="route", kw_only=True):
    token_sha256: Digest | None = None
    as_player: Annotated[
        bool, Meta(description="Acts with the name and the rights of that token's player.")
    ] = False


class BatchedBets(_Batched, tag=PlaceBets.path):
    body: PlaceBets


class BatchedChange(_Batched, tag=ChangeBets.path):
    body: ChangeBets


class BatchedDecision(_Batched, tag=Decide.path):
    body: Decide


class BatchedReading(_Batched, tag="players"):
    body: ReadPlayer


Batched = BatchedBets | BatchedChange | BatchedDecision | BatchedReading


class Batch(Body):
    requests: Annotated[list[Batched], Meta(max_length=MAX_REQUESTS)]


class BatchedReply(TypedDict):
    status: int
    body: Any


class BatchReplies(TypedDict):
    replies: list[BatchedReply]


@routes.add("POST", "batch", [PLATFORM])
async def run_batch(api: Api, caller: Caller, body: Batch) -> BatchReplies:
    """Answers each request as its own route would. One with a `token_sha256` is refused if that has ended."""

    async def answer(request: Batched) -> BatchedReply:
        try:
            sender = _sender_of(api, caller, request)
            return {"status": 200, "body": msgspec.Raw(await api.ask(sender, request.body))}
        except Refusal as refusal:
            return {"status": refusal.status, "body": {"error": refusal.code, "message": refusal.message}}

    return {"replies": await asyncio.gather(*map(answer, body.requests))}


def _sender_of(api: Api, platform: Caller, request: Batched) -> Caller:
    digest = request.token_sha256
    holder = api.tokens.holder(digest) if digest else None
    if digest and not holder:
        raise Refusal("token_ended", "The token has ended, so nothing was changed.")
    if not request.as_player:
        return platform
    if not (digest and holder and holder.role == PLAYER):
        raise Refusal("forbidden", "`as_player` needs the `token_sha256` of a player's token.", 403)
    return Caller(holder, digest, platform.request)

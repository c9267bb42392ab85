"""Players' money, bets and choices."""

import secrets
from typing import Annotated, Literal

from fastapi import Path, Query, Request
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from controller.adapters.http.api import STAFF_AND_PLAYERS, Api, Json, checked, reply_of, sender
from controller.core.actors import PLATFORM, PLAYER, STAFF, SUPERVISOR, Actor, token_digest
from controller.core.commands.base import Id, Player
from controller.core.commands.money import RecordToken, TokenRecorded, Withdraw
from controller.core.commands.queries import ListPlayers, ReadPlayer
from controller.core.money.statements import BetStatement, Statement
from controller.core.round.betting import unknown_bet
from controller.journal.transfers import DEFAULT_PAGE, MAX_PAGE, TransferFeed, TransferPage

PLAYERS = "/v1/players/"


class Named(BaseModel):
    player: Player


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    player: Player
    seconds: int = Field(default=12 * 3600, ge=1, le=7 * 24 * 3600)


class PlayerToken(TokenRecorded):
    token: str
    id_prefix: str


class BlockedBet(TypedDict):
    id: str
    status: Literal["blocked"]
    payout: int


def add_routes(api: Api) -> None:
    @api.route("POST", "player-tokens", [PLATFORM], PlayerToken, TokenRequest)
    async def issue_token(request: Request) -> Json:
        """A token that bets, decides and reads for one player, until it expires or the player leaves."""
        body, token = await api.body(request, TokenRequest), secrets.token_urlsafe(32)
        record = RecordToken(player=body.player, token_sha256=token_digest(token), seconds=body.seconds)
        issued = await api.submit(request, record)
        return Json({**issued, "token": token, "id_prefix": Actor(body.player, PLAYER).id_prefix})

    @api.route("GET", "players", STAFF, reply_of(ListPlayers))
    async def list_players(
        request: Request,
        after: Annotated[str, Query(max_length=128)] = "",
        limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    ) -> Json:
        """Everyone with money or debt. Pass `next` as `after` for the next page."""
        return Json(await api.submit(request, ListPlayers(after=after, limit=limit)))

    @api.route("GET", "players/{player:path}", STAFF_AND_PLAYERS, reply_of(ReadPlayer))
    async def read_player(request: Request, player: Annotated[Player, Path()]) -> Json:
        """A player's balance, bets on the table, open choices and stakes held from earlier rounds."""
        return Json(await api.ask(request, ReadPlayer(player=player)))

    async def read_player_directly(request: Request) -> Json:
        named = {"player": request.scope["path"].removeprefix(PLAYERS)}
        return await read_player(request, checked(Named, "path", named).player)

    api.short_cuts["GET", PLAYERS] = STAFF_AND_PLAYERS, read_player_directly

    @api.route("GET", "bets/{id:path}", STAFF_AND_PLAYERS, BetStatement | BlockedBet)
    def read_bet(request: Request, id: Annotated[Id, Path()]) -> Json:
        """A bet's present status and payout."""
        with api.journal() as journal:
            bet = journal.bet(id)
            if bet is None or not sender(request).may_see(bet.player):
                raise unknown_bet(id)
            past = journal.round(bet.round)
            if bet.player is None or past is None:
                return Json(BlockedBet(id=id, status="blocked", payout=0))
            return Json(Statement(journal, past).describe(bet))

    @api.route("DELETE", Withdraw.path, Withdraw.roles, reply_of(Withdraw), description=Withdraw.__doc__)
    async def withdraw_bet(
        request: Request,
        id: Annotated[Id, Path()],
        only_block: Annotated[bool, Query(description="Leaves a bet that has arrived as it is.")] = False,
    ) -> Json:
        return Json(await api.submit(request, Withdraw(bet=id, only_block=only_block)))

    feed = TransferFeed()

    @api.route("GET", "transfers", [PLATFORM, SUPERVISOR], TransferPage)
    def list_transfers(
        after: Annotated[
            str | None, Query(max_length=128, description="A page's `next`, or `oldest`.")
        ] = None,
        limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = DEFAULT_PAGE,
    ) -> Json:
        """Every stake, payout, refund and correction, bet by bet. An empty list means caught up."""
        told = api.table.feed.head  # before the journal is opened, so that it holds this record
        with api.journal() as journal:
            return Json(feed.page(journal, api.table.view["journal_id"], told, after, limit))

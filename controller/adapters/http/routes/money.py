"""Players' tokens, balances, bets and transfers."""

import secrets
from typing import Annotated, Literal, TypedDict

import msgspec
from msgspec import Meta

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import (
    PLATFORM,
    PLAYER,
    STAFF,
    STAFF_AND_PLAYERS,
    SUPERVISOR,
    Actor,
    token_digest,
)
from controller.core.commands.base import Body, Id, Player
from controller.core.commands.money import RecordToken, TokenRecorded, Withdraw
from controller.core.commands.queries import ListPlayers, ReadPlayer
from controller.core.money.statements import BetStatement
from controller.core.round.betting import unknown_bet
from controller.journal.statements import statement_of
from controller.journal.transfers import DEFAULT_PAGE, MAX_PAGE, TransferPage

routes = Routes()

Locale = Annotated[
    str,
    Meta(
        max_length=35,
        pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$(?!\n)",
        description="The player's language, such as `de-DE` or `nb-NO`.",
    ),
]


class TokenRequest(Body, kw_only=True, omit_defaults=True):
    player: Player
    seconds: Annotated[int, Meta(ge=1, le=7 * 24 * 3600)] = 12 * 3600
    locale: Locale | None = None


class PlayerToken(TokenRecorded):
    token: str
    id_prefix: str


class BlockedBet(TypedDict):
    id: str
    status: Literal["blocked"]
    payout: int


@routes.add("POST", "player-tokens", [PLATFORM])
async def issue_token(api: Api, caller: Caller, body: TokenRequest) -> PlayerToken:
    """A token that bets, decides and reads for one player, until it expires or the player leaves."""
    # The token itself carries the locale, so a terminal knows its language before its first request.
    token = secrets.token_urlsafe(32) + (f".{body.locale}" if body.locale else "")
    record = RecordToken(player=body.player, token_sha256=token_digest(token), seconds=body.seconds)
    issued = msgspec.json.decode(await api.ask(caller, record), type=TokenRecorded)
    return {**issued, "token": token, "id_prefix": Actor(body.player, PLAYER).id_prefix}


@routes.add("GET", "players", STAFF, reply=ListPlayers.reply_type())
async def list_players(
    api: Api,
    caller: Caller,
    after: Annotated[str, Meta(max_length=128)] = "",
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000,
) -> bytes:
    """Everyone with money or debt. Pass `next` as `after` for the next page."""
    return await api.ask(caller, ListPlayers(after=after, limit=limit))


@routes.add("GET", "players/{player:.*}", STAFF_AND_PLAYERS, reply=ReadPlayer.reply_type())
async def read_player(api: Api, caller: Caller, player: Player) -> bytes:
    """A player's balance, bets on the table, open choices and stakes held from earlier rounds."""
    return await api.ask(caller, ReadPlayer(player=player))


@routes.add("GET", "bets/{id:.*}", STAFF_AND_PLAYERS)
def read_bet(api: Api, caller: Caller, id: Id) -> BetStatement | BlockedBet:
    """A bet's present status and payout."""
    with api.journal() as journal:
        bet = journal.bet(id)
        if bet is None or not caller.actor.may_see(bet.player):
            raise unknown_bet(id)
        past = journal.round(bet.round)
        if bet.player is None or past is None:
            return BlockedBet(id=id, status="blocked", payout=0)
        return statement_of(journal, past, bet)


@routes.add("DELETE", "bets/{id:.*}", [PLATFORM, PLAYER], reply=Withdraw.reply_type())
async def withdraw_bet(
    api: Api,
    caller: Caller,
    id: Id,
    only_block: Annotated[bool, Meta(description="Leaves a bet that has arrived as it is.")] = False,
) -> bytes:
    """Withdraws a bet. An unknown id is blocked, in case its bet is still on the way."""
    return await api.ask(caller, Withdraw(bet=id, only_block=only_block))


@routes.add("GET", "transfers", [PLATFORM, SUPERVISOR])
def list_transfers(
    api: Api,
    caller: Caller,
    after: Annotated[str, Meta(max_length=128, description="A page's `next`, or `oldest`.")] | None = None,
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = DEFAULT_PAGE,
) -> TransferPage:
    """Every stake, payout, refund and correction, bet by bet. An empty list means caught up."""
    published_seq = api.table.feed.head  # before the journal is opened, so that it holds this record
    with api.journal() as journal:
        return api.transfers.page(journal, api.table.view["journal_id"], published_seq, after, limit)

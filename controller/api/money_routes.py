"""Players' money, bets and choices."""

import secrets
from typing import Annotated

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field

from controller.api.access import Anyone, Platform, PlatformOrPlayer, Staff, id_prefix, only_own
from controller.api.backend import Back, Json
from controller.api.guard import guarded_router
from controller.config.model import token_digest
from controller.journal.statements import Statement
from controller.table import commands, views
from controller.table.betting import unknown_bet

router = guarded_router("money")

PageSize = Annotated[int, Query(ge=1, le=1000)]


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    player: commands.Player
    seconds: int = Field(default=12 * 3600, ge=1, le=7 * 24 * 3600)


@router.post("/buy-ins")
async def buy_in(by: Platform, back: Back, body: commands.BuyIn) -> Json:
    """Adds to a player's balance."""
    return Json(await back.command(body, by))


@router.post("/cash-outs")
async def cash_out(by: Platform, back: Back, body: commands.CashOut) -> Json:
    """Pays out all of a player's free balance."""
    return Json(await back.command(body, by))


@router.post("/player-tokens")
async def issue_token(by: Platform, back: Back, body: TokenRequest) -> Json:
    """A token that bets, decides and reads for one player, until it expires or the player leaves."""
    token = secrets.token_urlsafe(32)
    record = commands.RecordToken(player=body.player, token_sha256=token_digest(token), seconds=body.seconds)
    return Json({**await back.command(record, by), "token": token, "id_prefix": id_prefix(body.player)})


@router.post("/player-requests")
async def player_request(by: PlatformOrPlayer, back: Back, body: commands.PlayerRequest) -> Json:
    """Asks the platform for a buy-in, or leaves the table, which ends the player's tokens."""
    only_own(by, body.player, body.id)
    return Json(await back.command(body, by))


@router.get("/players")
async def list_players(
    by: Staff, back: Back, after: Annotated[str, Query(max_length=128)] = "", limit: PageSize = 1000
) -> Json:
    """Everyone with money or debt. Pass `next` as `after` for the next page."""
    return Json(await back.ask(lambda table: views.players_page(table, after, limit)))


@router.get("/players/{player:path}")
async def read_player(by: Anyone, back: Back, player: Annotated[commands.Player, Path()]) -> Json:
    """A player's balance, bets on the table, open choices and stakes in prison."""
    only_own(by, player)
    return Json(await back.ask(lambda table: views.player_view(table, player)))


@router.post("/bets")
async def place_bets(by: PlatformOrPlayer, back: Back, body: commands.PlaceBets) -> Json:
    """Takes or refuses each bet, in order."""
    for slip in body.bets:
        only_own(by, slip["player"], slip["id"])
    return Json(await back.command(body, by, weight=10 + len(body.bets)))


@router.get("/bets/{id:path}")
def read_bet(by: Anyone, back: Back, id: Annotated[commands.Id, Path()]) -> Json:
    """A bet's present status and payout."""
    with back.journal() as journal:
        bet = journal.known_bets([id]).get(id)
        if bet is None or not by.may_see(bet.player):
            raise unknown_bet(id)
        past = journal.round(bet.round)
        if bet.player is None or past is None:
            return Json({"id": id, "status": "blocked", "payout": 0})
        return Json(Statement(journal, past).describe(bet))


@router.delete("/bets/{id:path}")
async def withdraw_bet(by: PlatformOrPlayer, back: Back, id: Annotated[commands.Id, Path()]) -> Json:
    """Withdraws a bet. An unknown id is blocked, in case its bet is still on the way."""
    only_own(by, request_id=id)
    return Json(await back.command(commands.Withdraw(bet=id), by))


@router.post("/decisions")
async def decide(by: PlatformOrPlayer, back: Back, body: commands.Decide) -> Json:
    """Raise or call; half or prison. It covers the player's total on the position that the bet names."""
    only_own(by, request_id=body.id)
    return Json(await back.command(body, by))

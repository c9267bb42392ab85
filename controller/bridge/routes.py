"""The bridge's API. It has the table's routes, and answers those itself that need the wallet."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar

import apsw
import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from controller.adapters.http import limits
from controller.adapters.http.body import parse_json
from controller.adapters.http.rates import Rates
from controller.bridge.money.follower import TransferFollower
from controller.bridge.money.orders import Orders, WalletUser
from controller.bridge.money.payments import Payments
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.table import Json, Table, in_path
from controller.bridge.peers.wallet import Wallet, WalletRefusal
from controller.bridge.proxy import TableProxy, read_body
from controller.bridge.settings import BridgeApi
from controller.core.actors import PLATFORM, PLAYER, Actor, token_digest
from controller.core.commands.base import Command, Player
from controller.core.commands.money import ChangeBets, Decide, PlaceBets
from controller.core.events import timestamp
from controller.core.money.rules import RAISE
from controller.core.refusal import Refusal

log = logging.getLogger(__name__)

SETTLE_SECONDS = 1  # that reading a balance waits for the feed and the player's payments
BALANCE_SECONDS = 2
ANY_PATH = r"/{path:[\s\S]*}"
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID, Cache-Control",
    "Access-Control-Max-Age": "600",
}

Body = TypeVar("Body", bound=BaseModel)
Order = TypeVar("Order", bound=Command)


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    player: Player
    session: Annotated[str, Field(min_length=1, max_length=2048)]
    seconds: int | None = None


class Routes:
    def __init__(
        self,
        api: BridgeApi,
        store: BridgeStore,
        table: Table,
        wallet: Wallet,
        follower: TransferFollower,
        payments: Payments,
        orders: Orders,
    ) -> None:
        self._api, self._store, self._table, self._wallet = api, store, table, wallet
        self._follower, self._payments, self._orders = follower, payments, orders
        self._proxy, self._rates = TableProxy(table, api), Rates()

    def app(self) -> web.Application:
        app = web.Application(middlewares=[_plain_errors])
        app.router.add_post("/v1/player-tokens", self._issue_token)
        app.router.add_post("/v1/bets", self._place_bets)
        app.router.add_post("/v1/bet-changes", self._change_bets)
        app.router.add_post("/v1/decisions", self._decide)
        app.router.add_get("/v1/players/{player:.+}", self._read_player, allow_head=False)
        app.router.add_route("*", ANY_PATH, self._anything_else)
        app.on_response_prepare.append(partial(_allow_origin, self._api))
        return app

    async def _issue_token(self, request: web.Request) -> web.Response:
        """The table's own token, tied here to the session that the wallet knows the player by."""
        _need_role(await self._sender(request), PLATFORM)
        body = await _body(request, TokenRequest, limits.MAX_PLAYER_BODY_BYTES)
        asked = body.model_dump(exclude={"session"}, exclude_none=True)
        issued = await self._table.call("POST", "player-tokens", asked, self._proxy.sender(request))
        self._store.write("DELETE FROM sessions WHERE expires_at < ?", timestamp(time.time()))
        row = (token_digest(issued["token"]), body.session, issued["expires_at"])
        self._store.write("INSERT INTO sessions VALUES (?, ?, ?)", *row)
        await self._store.on_disk()
        return _json(issued)

    async def _place_bets(self, request: web.Request) -> web.Response:
        by, command = await self._order(request, PlaceBets)
        self._count(by, len(command.bets))
        return _json({"results": await self._orders.place_bets(by, command)})

    async def _change_bets(self, request: web.Request) -> web.Response:
        by, command = await self._order(request, ChangeBets)
        self._count(by, len(command.bets))
        if command.bets:
            await self._orders.change_bets(by, command)
        else:
            await self._table.call("POST", "bet-changes", command.model_dump(), self._proxy.sender(request))
        account = await self._account(by, command.player, catch_up=bool(command.withdraw))
        return _json({"id": command.id, "account": account})

    async def _decide(self, request: web.Request) -> web.Response:
        by, command = await self._order(request, Decide)
        self._count(by, 1)
        if command.choice == RAISE:
            return _json(await self._orders.raise_bet(by, command))
        return _json(
            await self._table.call("POST", "decisions", command.model_dump(), self._proxy.sender(request))
        )

    async def _read_player(self, request: web.Request) -> web.StreamResponse:
        actor, player = await self._sender(request), request.match_info["player"]
        if actor.role not in (PLATFORM, PLAYER):  # a wallet's balance is none of the staff's business
            return await self._proxy(request)
        actor.check_player(player)
        by = self._customer(request, actor)
        self._count(by, 1)
        return _json(await self._account(by, player, catch_up=True))

    async def _account(self, by: WalletUser, player: str, catch_up: bool) -> Json:
        """As the table gives it, with the wallet's balance once that has had a moment to be paid."""
        account = await self._table.call("GET", f"players/{in_path(player)}")
        with suppress(TimeoutError):
            async with asyncio.timeout(SETTLE_SECONDS):
                if catch_up:
                    await self._follower.catch_up()
                await self._payments.until_sent(player)
        pending = self._payments.pending(player)
        balance = problem = None
        try:
            balance = await Retry(BALANCE_SECONDS)(lambda: self._wallet.balance(player, by.session))
        except WalletRefusal as refusal:
            problem = {"error": refusal.reason, "message": refusal.message}
        except NoAnswer:
            problem = {
                "error": "wallet_unavailable",
                "message": "Your wallet is not answering at the moment.",
            }
        return account | {"balance": balance, "pending": pending, "wallet_problem": problem}

    # Who is asking

    async def _sender(self, request: web.Request) -> Actor:
        """Only the table knows whether a token still holds."""
        me = await self._table.call("GET", "me", sender=self._proxy.sender(request))
        return Actor(me["name"], me["role"])

    def _customer(self, request: web.Request, actor: Actor) -> WalletUser:
        if actor.role != PLAYER:
            return WalletUser(actor, None)
        digest = token_digest(request.headers["Authorization"].partition(" ")[2].strip())
        rows = self._store.read("SELECT session FROM sessions WHERE token_sha256 = ?", digest)
        if not rows:
            message = "This token has no session with the wallet. The platform must get it from the bridge."
            raise Refusal("no_session", message, 403)
        return WalletUser(actor, rows[0][0])

    async def _order(self, request: web.Request, kind: type[Order]) -> tuple[WalletUser, Order]:
        """We place it with a platform's token, so we must hold a player to all that the table would."""
        actor = await self._sender(request)
        _need_role(actor, *kind.roles)
        most = limits.MAX_PLAYER_BODY_BYTES if actor.role == PLAYER else limits.MAX_BODY_BYTES
        command = await _body(request, kind, most)
        command.check_sender(await self._sender(request))  # the token may have ended while the body arrived
        return self._customer(request, actor), command

    def _count(self, by: WalletUser, calls: int) -> None:
        """Each call that a player causes to the wallet counts as one of their changes."""
        for _ in range(max(1, calls) if by.actor.role == PLAYER else 0):
            self._rates.admit_write(by.actor.name, time.monotonic())

    async def _anything_else(self, request: web.Request) -> web.StreamResponse:
        if _is_preflight(self._api, request):
            return web.Response(headers=PREFLIGHT)
        return await self._proxy(request)


def full_disk_app(api: BridgeApi) -> web.Application:
    """Stands in for the routes while the bridge waits for room on its disk."""

    async def refuse(request: web.Request) -> web.StreamResponse:
        if _is_preflight(api, request):
            return web.Response(headers=PREFLIGHT)
        raise _disk_failed()

    app = web.Application(middlewares=[_plain_errors])
    app.router.add_route("*", ANY_PATH, refuse)
    app.on_response_prepare.append(partial(_allow_origin, api))
    return app


def _disk_failed() -> Refusal:
    message = "The bridge cannot write to its disk. Send the same request again later to learn its fate."
    return Refusal("disk_failed", message, 503, {"Retry-After": "5", "Connection": "close"})


def _is_preflight(api: BridgeApi, request: web.Request) -> bool:
    return request.method == "OPTIONS" and request.headers.get("Origin") in api.allowed_origins


async def _allow_origin(api: BridgeApi, request: web.Request, response: web.StreamResponse) -> None:
    if (origin := request.headers.get("Origin", "")) in api.allowed_origins:
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"
        response.headers.add("Vary", "Origin")


def _need_role(actor: Actor, *roles: str) -> None:
    if actor.role not in roles:
        raise Refusal("forbidden", f"That is for {' or '.join(roles)}, and you are {actor.role}.", 403)


async def _body(request: web.Request, kind: type[Body], most: int) -> Body:
    raw = (await read_body(request, most)).removeprefix(b"\xef\xbb\xbf").strip()
    try:
        return kind.model_validate(parse_json(raw) if raw else {})
    except ValidationError as error:
        said = (
            f"{'.'.join(map(str, ('body', *each['loc']))):.200}: {each['msg']}" for each in error.errors()[:5]
        )
        raise Refusal("bad_request", "; ".join(said), 422) from None


def _json(
    content: Mapping[str, Any], status: int = 200, headers: Mapping[str, str] | None = None
) -> web.Response:
    body = msgspec.json.encode(content)
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")


@web.middleware
async def _plain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as raised:
        refusal = raised
    except NoAnswer:
        message = "The table did not answer in time. Send the same request again to learn its fate."
        refusal = Refusal("no_answer", message, 503)
    except apsw.Error:
        refusal = _disk_failed()
    except web.HTTPException as error:
        refusal = Refusal("bad_request", f"{error.reason}.", error.status)
    except Exception:
        log.exception("A request failed")
        refusal = Refusal("internal_error", "The bridge met an error of its own, which is in its log.", 500)
    return _json({"error": refusal.code, "message": refusal.message}, refusal.status, refusal.headers)

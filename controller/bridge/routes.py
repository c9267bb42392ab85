"""The bridge's API. It handles bets and balances, and forwards other requests to the table."""

import time
from typing import Annotated, TypedDict

import apsw
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Meta

from controller.adapters.http.access import Tokens
from controller.adapters.http.body import BodyReader, parse_body
from controller.adapters.http.limits import MAX_CONNECTIONS
from controller.adapters.http.openapi import documentation_pages
from controller.adapters.http.quotas import OpenRequests, player_write_limit
from controller.adapters.http.routes import TABLE_ROUTES
from controller.adapters.http.routes.money import PlayerToken, TokenRequest
from controller.adapters.http.routing import Caller, Route, Routes, json_response, make_app
from controller.bridge.money.balances import Balances, known_balance
from controller.bridge.money.orders import Orders, WalletUser
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import Json, Table
from controller.bridge.proxy import TableProxy
from controller.bridge.settings import BridgeApi
from controller.core.actors import PLATFORM, PLAYER, STAFF_AND_PLAYERS, Actor, token_digest
from controller.core.commands.base import Command, Player
from controller.core.commands.money import BetAnswers, ChangeBets, Decide, Decision, PlaceBets
from controller.core.events import timestamp
from controller.core.money.rules import RAISE
from controller.core.refusal import Refusal
from controller.core.round.views import PlayerView
from controller.runtime.channel import no_answer

routes = Routes()


class SessionTokenRequest(TokenRequest, kw_only=True):
    session: Annotated[str, Meta(min_length=1, max_length=2048, description="The wallet's, for this player.")]


class WalletAccount(PlayerView, total=False):
    """For a platform or the player, `balance` is the wallet's, or null if the wallet gives none."""

    balance: int | None  # type: ignore[misc]
    pending: int
    wallet_problem: dict[str, str] | None


class ChangedWalletAccount(TypedDict):
    id: str
    account: WalletAccount


class BridgeRoutes:
    def __init__(
        self, api: BridgeApi, store: BridgeStore, table: Table, balances: Balances, orders: Orders
    ) -> None:
        self._api, self._store, self._table = api, store, table
        self._balances, self._orders = balances, orders
        self._bodies, self._player_writes = BodyReader(), player_write_limit()
        self._open_requests = OpenRequests(MAX_CONNECTIONS)
        self._proxy = TableProxy(table, api, self._bodies)

    def app(self) -> web.Application:
        documented = list({route.name: route for route in (*TABLE_ROUTES, *routes)}.values())
        pages = [*documentation_pages(documented), *_every_path(self._proxy.forward)]
        return make_app(self._api, routes, self._handle, pages)

    async def _handle(self, route: Route, request: web.Request) -> web.StreamResponse:
        """Bets are placed with a platform's token, so the bridge must check all that the table would."""
        try:
            arrived = request.content.is_eof()
            caller = await self._identify(request)
            caller.actor.check_role(route.roles)
            arguments = route.read_parameters(request)
            if route.body:
                arguments["body"] = body = parse_body(
                    await self._bodies.read(request, caller.actor.role), route.body
                )
                if not arrived:  # the token may have ended meanwhile
                    caller = await self._identify(request)
                if isinstance(body, Command):
                    body.check_sender(caller.actor)
            self._open_requests.add(caller.actor)  # or one player could fill a batch that others share
            try:
                return json_response(await route.handler(self, caller, **arguments))
            finally:
                self._open_requests.remove(caller.actor)
        except NoAnswer:
            raise no_answer() from None
        except apsw.Error:
            raise _disk_failed() from None

    async def _identify(self, request: web.Request) -> Caller:
        """Only the table knows whether a token still holds."""
        digest = Tokens.digest_in(request.headers.get("Authorization", ""))
        actor = await self._table.holder(digest) if digest else None
        if actor is None:  # the table words the refusal, and counts it against the sender's address
            me = await self._table.call("GET", "me", sender=self._proxy.sender(request))
            actor = Actor(me["name"], me["role"])
        return Caller(actor, digest, request)

    def _wallet_user(self, caller: Caller, wallet_calls: int) -> WalletUser:
        """Each call that a player causes to the wallet counts as one of their changes."""
        if caller.actor.role != PLAYER:
            return WalletUser(caller.actor, caller.token_digest, None)
        rows = self._store.read("SELECT session FROM sessions WHERE token_sha256 = ?", caller.token_digest)
        if not rows:
            message = "This token has no session with the wallet. The platform must get it from the bridge."
            raise Refusal("no_session", message, 403)
        self._player_writes.count(caller.actor.name, max(1, wallet_calls))
        return WalletUser(caller.actor, caller.token_digest, rows[0][0])

    async def _post_as(self, caller: Caller, path: str, body: object) -> Json:
        if caller.actor.role == PLAYER:
            return await self._table.in_batch(path, body, caller.token_digest, as_player=True)
        return await self._table.call("POST", path, body, self._proxy.sender(caller.request))

    @routes.add("POST", "player-tokens", [PLATFORM], reply=PlayerToken)
    async def issue_token(self, caller: Caller, body: SessionTokenRequest) -> Json:
        """A player's token, tied to the session that the wallet knows the player by."""
        wanted = TokenRequest(player=body.player, seconds=body.seconds, locale=body.locale)
        issued = await self._post_as(caller, "player-tokens", wanted)
        self._store.write("DELETE FROM sessions WHERE expires_at < ?", timestamp(time.time()))
        row = (token_digest(issued["token"]), body.session, issued["expires_at"])
        self._store.write("INSERT INTO sessions VALUES (?, ?, ?)", *row)
        await self._store.on_disk()
        return issued

    @routes.add("POST", PlaceBets.path, PlaceBets.roles)
    async def place_bets(self, caller: Caller, body: PlaceBets) -> BetAnswers:
        """Debits each stake from the wallet, and places its bet."""
        return {"results": await self._orders.place_bets(self._wallet_user(caller, len(body.bets)), body)}

    @routes.add("POST", ChangeBets.path, ChangeBets.roles, reply=ChangedWalletAccount)
    async def change_bets(self, caller: Caller, body: ChangeBets) -> Json:
        """Withdraws some bets and places others, whole or not at all. The new stakes are debited first."""
        by = self._wallet_user(caller, len(body.bets))
        player, was_at_rest = body.player, self._balances.at_rest(body.player)
        if body.bets:
            order = await self._orders.change_bets(by, body)
            account, left = order.account or await self._table.account(player), order.balance
        else:
            account, left = (await self._post_as(caller, body.path, body))["account"], None
        if left is not None and not body.withdraw and was_at_rest and self._balances.at_rest(player):
            money = known_balance(left)  # the bridge has moved nothing else for the player
        else:
            money = await self._balances.read(player, by.session, catch_up=bool(body.withdraw))
        return {"id": body.id, "account": account | money}

    @routes.add("POST", Decide.path, Decide.roles, reply=Decision)
    async def decide(self, caller: Caller, body: Decide) -> Decision | Json:
        """Makes a choice. A raise is debited from the wallet."""
        by = self._wallet_user(caller, 1)
        if body.choice == RAISE:
            return await self._orders.raise_bet(by, body)
        return await self._post_as(caller, body.path, body)

    @routes.add("POST", "batch", [PLATFORM])
    async def refuse_batch(self, caller: Caller) -> Json:
        """Always refused, since the table would take its bets unpaid. The bridge makes its own batches."""
        raise Refusal("no_batches", "A bridge takes no batches. Send each request to its own route.", 404)

    @routes.add("GET", "players/{player:.+}", STAFF_AND_PLAYERS, reply=WalletAccount)
    async def read_player(
        self,
        caller: Caller,
        player: Player,
        wallet: Annotated[bool, Meta(description="With false, the wallet is not asked.")] = True,
    ) -> Json | web.StreamResponse:
        """A player's bets and choices, with the wallet's balance."""
        if caller.actor.role not in (PLATFORM, PLAYER):  # a wallet's balance is none of the staff's business
            return await self._proxy.forward(caller.request)
        caller.actor.check_player(player)
        by = self._wallet_user(caller, 1)
        account = await self._table.account(player)
        money = await self._balances.read(player, by.session, catch_up=True) if wallet else {"balance": None}
        return account | money


def full_disk_app(api: BridgeApi) -> web.Application:
    """Stands in for the routes while the bridge waits for room on its disk."""

    async def refuse(*_: object) -> web.StreamResponse:
        raise _disk_failed()

    return make_app(api, (), refuse, _every_path(refuse))


def _every_path(handler: Handler) -> list[web.RouteDef]:
    return [web.route(method, r"/{path:[\s\S]*}", handler) for method in ("GET", "POST", "DELETE")]


def _disk_failed() -> Refusal:
    message = "The bridge cannot write to its disk. Send the same request again later."
    return Refusal("disk_failed", message, 503, {"Retry-After": "5", "Connection": "close"})

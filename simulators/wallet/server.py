"""The simulated wallet's HTTP server, and all that can go wrong in it."""

import asyncio
import hmac
import random
import time
from collections.abc import Callable
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from simulators.wallet.accounts import MAX_MONEY, Accounts, Json, Refused

CLOCK_SLACK_SECONDS = 300

Call = Literal["balance", "debit", "credit", "rollback", "statement"]
Mishap = Literal[
    "error",  # a 500, and nothing is booked
    "error_after",  # it is booked, and then a 500
    "lost_reply",  # it is booked, and the connection closes
    "slow_reply",  # it is booked at once, and answered late
    "late",  # it is booked late, so that later calls overtake it
    "book_twice",  # a broken wallet, for reconciling to find
]
BAD_LUCK = [mishap for mishap in get_args(Mishap) if mishap != "book_twice"]

Body = TypeVar("Body")


class _Balance(Struct):
    id: str
    player: str
    session: str | None


class _Transaction(_Balance):
    table: str
    kind: str
    amount: Annotated[int, Meta(ge=0, le=MAX_MONEY)]
    round: str
    bet: str | None
    reference: str | None
    round_closed: bool
    at: str


class _Statement(Struct, rename={"start": "from", "end": "to"}):
    id: str
    table: str
    start: str
    end: str
    after: Annotated[str, Meta(pattern=r"^[0-9]{1,15}$")] | None


class _PlayerChange(Struct, forbid_unknown_fields=True):
    player: str
    deposit: Annotated[int, Meta(ge=-MAX_MONEY, le=MAX_MONEY)] = 0
    refuse: str | None = None


class _SessionEnd(Struct, forbid_unknown_fields=True):
    session: str


class _Plan(Struct, forbid_unknown_fields=True):
    call: Call
    mishap: Mishap
    times: Annotated[int, Meta(ge=0)] = 1
    seconds: Annotated[float, Meta(ge=0, le=3600)] | None = None


class WalletServer:
    """Each call takes `delay` seconds. The share `trouble` has bad luck, such as being up to `late`."""

    def __init__(
        self, accounts: Accounts, secret: str, delay: float, trouble: float, late: float, seed: int | None
    ) -> None:
        self._accounts, self._secret = accounts, secret.encode()
        self._delay, self._trouble, self._late = delay, trouble, late
        self._random = random.Random(seed)
        self._plans: dict[str, _Plan] = {}  # by call

    def app(self) -> web.Application:
        app = web.Application()
        app.router.add_post(f"/{{call:{'|'.join(get_args(Call))}}}", self._serve)
        app.router.add_post("/sim/players", self._change_player)
        app.router.add_post("/sim/ended-sessions", self._end_session)
        app.router.add_post("/sim/mishaps", self._plan)
        return app

    async def _serve(self, request: web.Request) -> web.Response:
        call, body = request.match_info["call"], await request.read()
        self._check_signature(request, call, body)
        mishap, seconds = self._luck(call)
        asked, work = self._read_call(call, body, twice=mishap == "book_twice")
        await asyncio.sleep(self._delay + (seconds if mishap == "late" else 0))
        if mishap == "error":
            raise web.HTTPInternalServerError
        try:
            reply = {"id": asked, "status": "ok", **work()}
        except Refused as reason:
            reply = {"id": asked, "status": "refused", "reason": str(reason)}
        if mishap == "error_after":
            raise web.HTTPInternalServerError
        if mishap == "lost_reply" and request.transport:
            request.transport.abort()
        if mishap == "slow_reply":
            await asyncio.sleep(seconds)
        return web.json_response(reply)

    def _check_signature(self, request: web.Request, call: str, body: bytes) -> None:
        sent_at = request.headers.get("Tableside-Timestamp", "")
        given = request.headers.get("Tableside-Signature", "")
        if not ((sent_at + given).isascii() and sent_at.isdigit() and len(sent_at) < 20):
            raise web.HTTPUnauthorized
        right = hmac.digest(self._secret, b".".join([sent_at.encode(), call.encode(), body]), "sha256").hex()
        if not hmac.compare_digest(given, right) or abs(time.time() - int(sent_at)) > CLOCK_SLACK_SECONDS:
            raise web.HTTPUnauthorized

    def _luck(self, call: str) -> tuple[Mishap | None, float]:
        if (plan := self._plans.get(call)) and plan.times:
            plan.times -= 1
            return plan.mishap, self._late if plan.seconds is None else plan.seconds
        if call != "statement" and self._random.random() < self._trouble:
            return self._random.choice(BAD_LUCK), self._random.uniform(0, self._late)
        return None, 0

    def _read_call(self, call: str, body: bytes, twice: bool) -> tuple[str, Callable[[], Json]]:
        """The call's id, and a function that carries it out."""
        accounts = self._accounts
        if call == "balance":
            question = _read(body, _Balance)
            return question.id, lambda: {"balance": accounts.balance(question.player, question.session)}
        if call == "statement":
            span = _read(body, _Statement)
            return span.id, lambda: accounts.statement(span.table, span.start, span.end, span.after)
        transaction = msgspec.structs.asdict(_read(body, _Transaction))

        def move() -> Json:
            left = accounts.move(call, transaction)
            if twice:
                accounts.move(call, transaction, forgetful=True)
            return {"balance_after": left}

        return transaction["id"], move

    # For whoever runs the simulation

    async def _change_player(self, request: web.Request) -> web.Response:
        change = _read(await request.read(), _PlayerChange)
        balance = self._accounts.change(change.player, change.deposit, change.refuse)
        return web.json_response({"player": change.player, "balance": balance})

    async def _end_session(self, request: web.Request) -> web.Response:
        self._accounts.end_session(_read(await request.read(), _SessionEnd).session)
        return web.json_response({})

    async def _plan(self, request: web.Request) -> web.Response:
        plan = _read(await request.read(), _Plan)
        self._plans[plan.call] = plan
        return web.json_response({})


def _read(body: bytes, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise web.HTTPBadRequest(text=f"{error}\n") from None

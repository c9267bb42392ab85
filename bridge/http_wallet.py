"""The wallet behind the signed HTTP protocol of docs/wallet-protocol.md."""

import asyncio
import hmac
import time
import uuid
from collections.abc import AsyncIterator, Callable
from typing import Any, Literal, NamedTuple

import aiohttp
import msgspec
from msgspec.structs import asdict

from bridge.peers import exchange
from bridge.retry import NoAnswer
from bridge.settings import WalletSection
from bridge.wallet import Declined, Entry, Transaction

MAX_MESSAGE = 200
MAX_REASON = 64
STATEMENT_SECONDS = 60

Observer = Callable[[str, NoAnswer | Declined | None], None]  # told of each call, and of what went wrong


class TableFacts(NamedTuple):
    table: str
    currency: str


class _Reply(msgspec.Struct):
    id: str
    status: Literal["ok", "refused"]
    balance: int | None = None
    reason: str | None = None
    message: str | None = None
    transactions: list[Entry] | None = None
    next: str | None = None


def signature(secret: bytes, timestamp: str, call: str, body: bytes) -> str:
    """It covers the call's name, so that a debit cannot be played again as a credit."""
    return hmac.new(secret, f"{timestamp}.{call}.".encode() + body, "sha256").hexdigest()


class HttpWallet:
    def __init__(
        self,
        http: aiohttp.ClientSession,
        section: WalletSection,
        facts: TableFacts,
        observe: Observer = lambda call, trouble: None,
    ) -> None:
        self._http, self._section, self._facts, self._observe = http, section, facts._asdict(), observe
        self._secret = section.secret().encode()
        self._turns = asyncio.Semaphore(section.calls_at_once)  # a call's time starts with its turn

    async def balance(self, player: str, session: str | None) -> int:
        reply = await self._call("balance", {"id": str(uuid.uuid4()), "player": player, "session": session})
        if reply.balance is None:
            raise NoAnswer("its reply has no `balance`")
        return reply.balance

    async def debit(self, transaction: Transaction) -> None:
        await self._call("debit", asdict(transaction))

    async def credit(self, transaction: Transaction) -> None:
        await self._call("credit", asdict(transaction))

    async def rollback(self, transaction: Transaction) -> None:
        await self._call("rollback", asdict(transaction))

    async def entries(self, start: str, end: str) -> AsyncIterator[Entry]:
        pages: list[str | None] = [None]
        while True:
            fields = {"id": str(uuid.uuid4()), "from": start, "to": end, "after": pages[-1]}
            reply = await self._call("statement", fields, STATEMENT_SECONDS)
            if reply.transactions is None or (reply.next and reply.next in pages):
                raise NoAnswer("its reply has no `transactions`, or a `next` that it has given before")
            for entry in reply.transactions:
                yield entry
            if not reply.next:
                return
            pages.append(reply.next)

    async def _call(self, call: str, fields: dict[str, Any], seconds: float | None = None) -> _Reply:
        try:
            async with self._turns:
                status, body = await self._send(call, msgspec.json.encode(fields | self._facts), seconds)
            reply = _read_reply(status, body, fields["id"])
        except (NoAnswer, Declined) as trouble:
            self._observe(call, trouble)
            raise
        self._observe(call, None)
        return reply

    async def _send(self, call: str, body: bytes, seconds: float | None) -> tuple[int, bytes]:
        now, section = str(int(time.time())), self._section
        headers = {
            "Content-Type": "application/json",
            "Tableside-Timestamp": now,
            "Tableside-Signature": signature(self._secret, now, call, body),
        }
        address, seconds = f"{section.url}/{call}", seconds or section.timeout_seconds
        return await exchange(self._http, "POST", address, seconds, data=body, headers=headers)


def _read_reply(status: int, body: bytes, asked: str) -> _Reply:
    """Only a reply that names this very call counts. A proxy's error page says nothing of the money."""
    if status == 401:
        raise NoAnswer("it refuses the signature: compare wallet.secret_file and the two clocks")
    if status != 200:
        raise NoAnswer(f"it answered with the status {status}")
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (ValueError, RecursionError) as error:
        raise NoAnswer(f"its reply is not of the protocol: {error}") from None
    if reply.id != asked:
        raise NoAnswer("its reply has another call's `id`")
    if reply.status == "refused":
        raise Declined((reply.reason or "refused")[:MAX_REASON], (reply.message or "")[:MAX_MESSAGE])
    return reply

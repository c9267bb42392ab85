"""The wallet behind the signed HTTP protocol of docs/reference/wallet-protocol.md."""

import hmac
import json
import math
import time
import uuid
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

import aiohttp
import msgspec
from msgspec.structs import asdict, replace

from controller.bridge.peers.client import PeerStatus, exchange
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.wallet import Entry, Transaction, WalletRefusal
from controller.bridge.settings import WalletSection
from controller.core.commands.base import MAX_INTEGER

MAX_MESSAGE = 200
MAX_REASON = 64
STATEMENT_SECONDS = 60

Observer = Callable[[str, str, float], None]  # told of each call's name, its answer and its seconds
Signer = Callable[[bytes, str, bytes], dict[str, str]]  # makes headers of the secret, the call and the body
Fields = TypeVar("Fields")


class TableFacts(NamedTuple):
    table: str
    currency: str
    currency_digits: int


class _Balance(msgspec.Struct):
    balance: int


class _Statement(msgspec.Struct):
    transactions: list[Any]
    next: str | None = None


def signed_headers(secret: bytes, call: str, body: bytes, at: float | None = None) -> dict[str, str]:
    """Signs the call's name with its body, so that a debit cannot be replayed as a credit."""
    timestamp = str(int(at or time.time()))
    signature = hmac.new(secret, f"{timestamp}.{call}.".encode() + body, "sha256").hexdigest()
    return {"Tableside-Timestamp": timestamp, "Tableside-Signature": signature}


class HttpWallet:
    """Each call returns, or raises WalletRefusal, or raises NoAnswer if it cannot know which."""

    def __init__(
        self,
        http: aiohttp.ClientSession,
        section: WalletSection,
        facts: TableFacts,
        observe: Observer = lambda call, answer, seconds: None,
    ) -> None:
        self._http, self._section, self._facts, self._observe = http, section, facts._asdict(), observe
        self._secret = section.secret().encode()
        self.calls_at_once = section.calls_at_once  # which its callers keep to
        self.contact = PeerStatus("The wallet")

    async def balance(self, player: str, session: str | None, within: float = math.inf) -> int:
        fields = {"id": str(uuid.uuid4()), "player": player, "session": session}
        return _fields(await self._call("balance", fields, within), _Balance).balance

    async def debit(self, transaction: Transaction, within: float = math.inf) -> int | None:
        """Returns the balance that is left, if the wallet tells it."""
        left = (await self._call("debit", asdict(transaction), within)).get("balance_after")
        return left if type(left) is int and abs(left) <= MAX_INTEGER else None

    async def credit(self, transaction: Transaction) -> None:
        await self._call("credit", asdict(transaction))

    async def rollback(self, transaction: Transaction) -> None:
        await self._call("rollback", asdict(transaction))

    async def entries(self, start: str, end: str) -> AsyncIterator[Entry]:
        pages: list[str | None] = [None]
        while True:
            fields = {"id": str(uuid.uuid4()), "from": start, "to": end, "after": pages[-1]}
            reply = _fields(await self._call("statement", fields), _Statement)
            if reply.next and reply.next in pages:
                raise NoAnswer("its reply has a `next` that it has given before")
            for row in reply.transactions:
                yield _read_entry(row)
            if not reply.next:
                return
            pages.append(reply.next)

    async def _call(self, call: str, fields: dict[str, Any], within: float = math.inf) -> dict[str, Any]:
        began = time.monotonic()
        try:
            status, body = await self.post(call, fields, within)
            reply = _read_reply(status, body, fields["id"])
        except NoAnswer as why:
            self.contact.missed(why)
            self._observe(call, "none", time.monotonic() - began)
            raise
        self.contact.heard()
        self._observe(call, reply["status"], time.monotonic() - began)
        if reply["status"] == "refused":
            reason, message = _text(reply.get("reason"), MAX_REASON), _text(reply.get("message"), MAX_MESSAGE)
            raise WalletRefusal(reason or "refused", message)
        return reply

    async def post(
        self, call: str, fields: dict[str, Any], within: float = math.inf, sign: Signer = signed_headers
    ) -> tuple[int, bytes]:
        """The reply's status and body, unjudged."""
        seconds = STATEMENT_SECONDS if call == "statement" else min(within, self._section.timeout_seconds)
        body, address = msgspec.json.encode(fields | self._facts), f"{self._section.url}/{call}"
        headers = {"Content-Type": "application/json", **sign(self._secret, call, body)}
        return await exchange(self._http, "POST", address, seconds, data=body, headers=headers)


def _read_reply(status: int, body: bytes, asked: str) -> dict[str, Any]:
    """Only a reply that names this very call counts. A proxy's error page says nothing of the money."""
    if status == 401:
        raise NoAnswer("it refuses the signature: compare wallet.secret_file and the two clocks")
    if status != 200:
        raise NoAnswer(f"it answered with the status {status}")
    try:
        # Unlike msgspec, this parser gets past a NaN or a broken character in a field that we do not need.
        reply = json.loads(body.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError) as error:
        raise NoAnswer(f"its reply is not of the protocol: {error}") from None
    if not isinstance(reply, dict) or reply.get("id") != asked:
        raise NoAnswer("its reply does not repeat the call's `id`")
    if reply.get("status") not in ("ok", "refused"):
        raise NoAnswer("its reply's `status` is neither `ok` nor `refused`")
    return reply


def _text(value: object, most: int) -> str:
    """Text that can be stored, or none. A refusal counts however it is worded."""
    return value[:most].encode(errors="replace").decode() if isinstance(value, str) else ""


def _fields(reply: dict[str, Any], needed: type[Fields]) -> Fields:
    try:
        return msgspec.convert(reply, needed)
    except ValueError as error:
        raise NoAnswer(f"its reply is not of the protocol: {error}") from None


def _read_entry(row: object) -> Entry:
    """A row of a statement, with its time spelt as the table spells times, so that the two compare."""
    try:
        entry = msgspec.convert(row, Entry)
        at = datetime.fromisoformat(entry.at)
        if at.tzinfo is None:
            raise ValueError(f"the time {entry.at!r} has no zone, such as Z or +01:00")
        return replace(entry, at=at.astimezone(UTC).isoformat("T", "milliseconds").replace("+00:00", "Z"))
    except (ValueError, OverflowError) as error:
        raise NoAnswer(f"a row of its statement cannot be read: {error}. The row is {row!r:.400}") from None

"""The table's API, as a platform uses it."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

import aiohttp
import msgspec

from controller.bridge.peers.client import PeerStatus, exchange
from controller.bridge.peers.http_wallet import TableFacts
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.shared import SharedRequests
from controller.bridge.settings import TableSection
from controller.core.actors import Actor
from controller.core.refusal import Refusal
from drivers.errors import ConfigError

ANSWER_SECONDS = 10
PAGE_SECONDS = 120  # the first page of a very large round takes long
SILENT_STREAM_SECONDS = 30
RECONNECT_SECONDS = 0.25
PAGE = 5000

Json = dict[str, Any]


def in_path(name: str) -> str:
    """Even a name such as `..` must arrive as it is."""
    return quote(name, safe="").replace(".", "%2E")


class TokenRefused(NoAnswer):
    """The bridge's own. To a player that is an outage, and must not look like the end of their token."""


class Table:
    def __init__(self, http: aiohttp.ClientSession, section: TableSection) -> None:
        self.http, self.url = http, section.url
        self.contact = PeerStatus("The table")
        self._own = {"Authorization": f"Bearer {section.token()}"}
        self._holders = SharedRequests(self._find_holders)
        self._batches = SharedRequests(self._send_batch)

    async def call(
        self,
        method: str,
        path: str,
        body: object = None,
        sender: Mapping[str, str] | None = None,
        seconds: float = ANSWER_SECONDS,
    ) -> Json:
        """Raises Refusal or NoAnswer. With the headers of a `sender` it speaks in their name, not ours."""
        data, headers = None if body is None else msgspec.json.encode(body), sender or self._own
        try:
            status, raw = await exchange(
                self.http, method, f"{self.url}/v1/{path}", seconds, data=data, headers=headers
            )
            reply = _read_reply(status, raw, ours=not sender)
        except NoAnswer as why:
            self.contact.missed(why)
            raise
        self.contact.heard()
        return reply

    # Calls that a crowd makes, and that therefore share their requests

    async def holder(self, token_digest: str) -> Actor | None:
        """Who holds a token at some moment after this call."""
        found = await self._holders.ask(msgspec.json.encode(token_digest))
        return Actor(found["name"], found["role"]) if found else None

    async def account(self, player: str) -> Json:
        return await self.in_batch("players", {"player": player})

    async def in_batch(
        self, route: str, body: object, token_digest: str | None = None, as_player: bool = False
    ) -> Json:
        """As `call`. If the batch goes unanswered, each of its requests is in doubt, and is retried alone."""
        request = {"route": route, "body": body, "token_sha256": token_digest, "as_player": as_player}
        reply = await self._batches.ask(msgspec.json.encode(request))
        try:
            return _judge_reply(reply["status"], reply["body"], ours=not as_player)
        except NoAnswer as why:
            self.contact.missed(why)
            raise

    async def _find_holders(self, digests: list[bytes]) -> list[Json | None]:
        return await self._call_with_list("token-holders", "token_sha256", digests, "holders")

    async def _send_batch(self, requests: list[bytes]) -> list[Json]:
        return await self._call_with_list("batch", "requests", requests, "replies")

    async def _call_with_list(self, path: str, field: str, items: list[bytes], answers: str) -> list[Any]:
        try:
            return list((await self.call("POST", path, {field: list(map(msgspec.Raw, items))}))[answers])
        except Refusal as refusal:  # of the whole, which is no verdict on any player's part in it
            why = NoAnswer(f"it refuses POST /v1/{path}, as an older release would: {refusal}")
            self.contact.missed(why)
            raise why from None

    # Starting, and following

    async def facts(self) -> TableFacts:
        """Raises ConfigError unless this is a table for a bridge, and ours is a platform's token."""
        try:
            role, view = (await self.call("GET", "me"))["role"], await self.call("GET", "table")
        except TokenRefused:
            role, view = None, {}
        except (Refusal, KeyError):
            raise ConfigError(f"table.url: what answers at {self.url} is not a tableside table.") from None
        if role != "platform":
            raise ConfigError(
                "table.token_file: the table does not know this as a platform's token. "
                "Make one with `tableside add-user bridge --role platform`, and reload the table."
            )
        if view["rules"].get("wallet") != "operator":
            raise ConfigError(
                f"table.url: {view['id']} keeps players' balances itself. "
                'A bridge needs a table that was begun with wallet = "operator".'
            )
        if view["currency_digits"] is None:
            raise NoAnswer("the table has not yet recorded its currency's decimals")
        return TableFacts(view["id"], view["currency"], view["currency_digits"])

    async def transfers(self, after: str | None) -> Json:
        query = f"limit={PAGE}" + (f"&after={quote(after, safe='')}" if after else "")
        return await self.call("GET", f"transfers?{query}", seconds=PAGE_SECONDS)

    async def listen(self, tell: Callable[[str | None], None]) -> None:
        """Tells of each event's type for ever, and gives None wherever some may have been missed."""
        timeout = aiohttp.ClientTimeout(sock_connect=ANSWER_SECONDS, sock_read=SILENT_STREAM_SECONDS)
        while True:
            try:
                async with self.http.get(
                    f"{self.url}/v1/events", headers=self._own, timeout=timeout, allow_redirects=False
                ) as stream:
                    tell(None)
                    async for line in stream.content:
                        if line.startswith(b"data:"):
                            tell(msgspec.json.decode(line[5:]).get("type"))
            except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError):
                pass  # the stream only hurries us, and the calls that matter say what is wrong
            tell(None)
            await asyncio.sleep(RECONNECT_SECONDS)


def _read_reply(status: int, raw: bytes, ours: bool) -> Json:
    try:
        reply = msgspec.json.decode(raw, type=Json)
    except ValueError:
        raise NoAnswer(f"it answered with the status {status}, and not in JSON") from None
    return _judge_reply(status, reply, ours)


def _judge_reply(status: int, reply: Json, ours: bool) -> Json:
    if status == 200:
        return reply
    code, message = str(reply.get("error")), str(reply.get("message"))
    if ours and (status in (401, 403) or code == "too_many_failures"):
        raise TokenRefused("it refuses the token in table.token_file")
    if "error" not in reply or status >= 500 or (ours and status in (408, 429)):
        raise NoAnswer(f"it answered with the status {status}: {message}")
    raise Refusal(code, message, status)

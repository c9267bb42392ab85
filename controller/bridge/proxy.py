"""Hands all that moves no money on to the table, in the sender's own name: the screens, reads and streams."""

import asyncio
from contextlib import suppress
from ipaddress import ip_address, ip_network

import aiohttp
from aiohttp import web
from yarl import URL

from controller.adapters.http import limits
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import ANSWER_SECONDS, Table
from controller.bridge.settings import BridgeApi
from controller.core.refusal import Refusal

MAX_RELAYED = 12_000  # requests and streams at once, each with two connections
SILENT_SECONDS = 45  # longer than the table takes to answer, or leaves a stream without a sign of life

_HANDED_ON = "Last-Event-ID Accept Accept-Encoding Content-Type If-None-Match If-Modified-Since".split()
_OF_ONE_CONNECTION = {"connection", "keep-alive", "transfer-encoding", "date", "server"}


async def read_body(request: web.Request, most: int) -> bytes:
    too_large = Refusal("too_large", f"A body may hold at most {most:,} bytes.", 413)
    if (request.content_length or 0) > most:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for chunk in request.content.iter_any():
                body += chunk
                if len(body) > most:
                    raise too_large
    except TimeoutError:
        message = f"A body must arrive whole within {limits.BODY_SECONDS:g} seconds."
        raise Refusal("too_slow", message, 408) from None
    except (web.RequestPayloadError, ConnectionError):
        raise Refusal("bad_json", "The body is cut short or wrongly encoded.", 422) from None
    return bytes(body)


class TableProxy:
    def __init__(self, table: Table, api: BridgeApi) -> None:
        self._table = table
        self._proxies = [ip_network(each) for each in api.trusted_proxies]
        self._open = 0

    def sender(self, request: web.Request, *others: str) -> dict[str, str]:
        """The headers in which the table judges who is asking. They never hold the bridge's own token."""
        headers = {
            name: request.headers[name] for name in ("Authorization", *others) if name in request.headers
        }
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise Refusal("bad_request", "A header holds a character that is not printable ASCII.", 400)
        peer, forwarded = request.remote or "0.0.0.0", request.headers.get("X-Forwarded-For", "")
        believed = forwarded.isascii() and any(ip_address(peer) in proxy for proxy in self._proxies)
        return headers | {"X-Forwarded-For": f"{forwarded}, {peer}" if forwarded and believed else peer}

    async def __call__(self, request: web.Request) -> web.StreamResponse:
        if self._open >= MAX_RELAYED:
            raise limits.try_later("too_many_connections", "The bridge is full. Try again shortly.", 503)
        self._open += 1
        try:
            return await self._hand_on(request)
        finally:
            self._open -= 1

    async def _hand_on(self, request: web.Request) -> web.StreamResponse:
        try:
            reply = await self._table.http.request(
                request.method,
                URL(self._table.url + request.rel_url.raw_path_qs, encoded=True),
                data=await read_body(request, limits.MAX_PLAYER_BODY_BYTES) or None,
                headers=self.sender(request, *_HANDED_ON),
                timeout=aiohttp.ClientTimeout(sock_connect=ANSWER_SECONDS, sock_read=SILENT_SECONDS),
                allow_redirects=False,
            )
        except (aiohttp.ClientError, OSError) as error:
            raise NoAnswer(str(error)) from None
        async with reply:
            headers = [each for each in reply.headers.items() if each[0].lower() not in _OF_ONE_CONNECTION]
            response = web.StreamResponse(status=reply.status, headers=headers)
            with suppress(aiohttp.ClientError, OSError):
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    async with asyncio.timeout(limits.UNREAD_SECONDS):
                        await response.write(chunk)
                return response
        if request.transport:
            request.transport.abort()  # so that a reply which was cut short does not look whole
        return response

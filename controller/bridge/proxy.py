"""Forwards the requests that need no wallet to the table, with the sender's own token."""

from contextlib import suppress
from typing import NamedTuple

import aiohttp
from aiohttp import web
from cachetools import LRUCache
from yarl import URL

from controller.adapters.http import limits
from controller.adapters.http.body import BodyReader
from controller.adapters.http.routing import client_address
from controller.bridge.peers.table import ANSWER_SECONDS, Table
from controller.bridge.settings import BridgeApi
from controller.core.actors import PLAYER
from controller.core.refusal import Refusal
from controller.runtime.channel import no_answer

MAX_RELAYED = 12_000  # requests and streams at once, each with two connections
SILENT_SECONDS = 45  # longer than the table takes to answer, or leaves a stream without a sign of life
MAX_KEPT_BYTES = 16_000_000  # of the screens' files

_FORWARDED = "Last-Event-ID Accept Accept-Encoding Content-Type If-None-Match If-Modified-Since".split()
_OF_ONE_CONNECTION = {"connection", "keep-alive", "transfer-encoding", "date", "server"}


class _KeptFile(NamedTuple):
    headers: list[tuple[str, str]]
    body: bytes


class TableProxy:
    def __init__(self, table: Table, api: BridgeApi, bodies: BodyReader) -> None:
        self._table, self._api, self._bodies = table, api, bodies
        self._open = 0
        # A terminal loads dozens of files. They are public, and their addresses change with their contents.
        self._kept = LRUCache[tuple[str, bool], _KeptFile](MAX_KEPT_BYTES, lambda file: len(file.body))

    def sender(self, request: web.Request, *others: str) -> dict[str, str]:
        """The headers by which the table judges who is asking. They never hold the bridge's own token."""
        headers = {
            name: request.headers[name] for name in ("Authorization", *others) if name in request.headers
        }
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise Refusal("bad_request", "A header holds a character that is not printable ASCII.", 400)
        return headers | {"X-Forwarded-For": client_address(request, self._api)}

    async def forward(self, request: web.Request) -> web.StreamResponse:
        if request.method == "GET" and (file := self._kept.get(_file_key(request))):
            return web.Response(headers=file.headers, body=file.body)
        if self._open >= MAX_RELAYED:
            raise limits.try_later("too_many_connections", "The bridge is full.", 503)
        self._open += 1
        try:
            return await self._forward(request)
        finally:
            self._open -= 1

    async def _forward(self, request: web.Request) -> web.StreamResponse:
        try:
            reply = await self._table.http.request(
                request.method,
                URL(self._table.url + request.rel_url.raw_path_qs, encoded=True),
                data=await self._bodies.read(request, PLAYER) or None,
                headers=self.sender(request, *_FORWARDED),
                timeout=aiohttp.ClientTimeout(sock_connect=ANSWER_SECONDS, sock_read=SILENT_SECONDS),
                allow_redirects=False,
            )
        except (aiohttp.ClientError, OSError):
            raise no_answer() from None
        async with reply:
            headers = [each for each in reply.headers.items() if each[0].lower() not in _OF_ONE_CONNECTION]
            response = web.StreamResponse(status=reply.status, headers=headers)
            with suppress(aiohttp.ClientError, OSError):
                if reply.status == 200 and "immutable" in reply.headers.get("Cache-Control", ""):
                    self._kept[_file_key(request)] = file = _KeptFile(headers, await reply.read())
                    return web.Response(headers=file.headers, body=file.body)
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
                return response
        if request.transport:
            request.transport.abort()  # so that a reply which was cut short does not look whole
        return response


def _file_key(request: web.Request) -> tuple[str, bool]:
    return request.path, "gzip" in request.headers.get("Accept-Encoding", "")

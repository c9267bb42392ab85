"""One client's connection: uvicorn's HTTP, with a bound on every size and wait."""

import asyncio
import socket
import sqlite3
from contextlib import nullcontext
from http import HTTPStatus
from typing import Any, cast

import httptools
import uvicorn
from pydantic_core import to_json
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from controller.api import limits
from controller.api.access import Doorkeeper
from controller.api.crowd import Claim, Crowd
from controller.table.events import Refusal


class _Pipelined(Exception):
    """A request came before the last was answered. uvicorn would queue any number of those."""


class Connection(HttpToolsProtocol):
    def __init__(
        self, server: uvicorn.Server, client: socket.socket, crowd: Crowd, doorkeeper: Doorkeeper
    ) -> None:
        super().__init__(server.config, server.server_state, {})
        self._routes, self.app = self.app, self._serve
        self._socket = client
        self._crowd = crowd
        self._doorkeeper = doorkeeper
        self._claim: Claim | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._receiving = False  # between a request's first byte and its last
        self._deaf = False  # input is thrown away unparsed
        self._received = 0  # since the last whole request
        self._unparsed = 0  # what the parser may be holding
        self._head_bytes = 0

    # The socket

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._allow(limits.REQUEST_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._allow(None)
        self._unset_keepalive_if_required()
        self._crowd.leave(self._socket)
        super().connection_lost(exc)
        # These refer back to the connection, whose buffers would then wait for the garbage collector.
        self.app, self.cycle = self._routes, None  # type: ignore[assignment]

    def pause_writing(self) -> None:
        super().pause_writing()
        if self.cycle and _is_download(self.cycle.scope):
            self._crowd.stall_download(self._socket)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._crowd.resume_download(self._socket)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._received += len(data)
        received = self._received
        if received > limits.MAX_RECEIVED_BYTES:
            self.transport.abort()
        elif not self._deaf:
            self._parse(data)
        if received > limits.FLOOD_BYTES and self.scheme == "https":
            self._crowd.note_tls_flood(self._socket)

    def _parse(self, data: bytes) -> None:
        self._unparsed += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError as error:
            cause = error.__context__
            malformed = Refusal("bad_http", "That is not a well-formed HTTP/1.1 request.", 400)
            self._refuse(cause if isinstance(cause, Refusal) else malformed)
        else:
            if self._unparsed > limits.MAX_HEAD_BYTES:
                self._refuse(_head_too_large())

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java's client offers HTTP/2 unasked, and the parser then skips the body. So it is read again."""
        lines = [b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%s:%s" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self._parse(b"\r\n".join([*lines, b"", rest]))

    # The parser's callbacks. What they raise reaches `_parse`.

    def on_message_begin(self) -> None:
        if self._answering:
            raise _Pipelined
        super().on_message_begin()
        self._receiving, self._head_bytes = True, 0
        self._allow(limits.REQUEST_SECONDS)

    def on_url(self, url: bytes) -> None:
        self._head_bytes += len(url)
        if self._head_bytes > limits.MAX_URL_BYTES:
            raise Refusal("url_too_long", f"A URL may hold at most {limits.MAX_URL_BYTES:,} bytes.", 414)
        super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._head_bytes += len(name) + len(value)
        if self._head_bytes > limits.MAX_HEAD_BYTES or len(self.headers) >= limits.MAX_HEADERS:
            raise _head_too_large()
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        if self.parser.get_method() == b"CONNECT":
            raise Refusal("method_not_allowed", "This is not a proxy.", 405)
        if self.parser.should_upgrade():
            return
        authorization = next((value for name, value in self.headers if name == b"authorization"), b"")
        try:
            actor = self._doorkeeper.identify(authorization.decode("latin-1"))
        except sqlite3.Error:
            raise Refusal("journal_failed", "The journal cannot be read now.", 503) from None
        super().on_headers_complete()
        self.cycle.transport = cast(asyncio.Transport, self)  # for the three methods below
        self._claim = self._crowd.claim(self._socket, actor) if actor else None
        self.scope["state"].update(actor=actor, claim=self._claim, cycle=self.cycle)

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        # No route reads the body of a stranger, or of a GET.
        if self._claim and self._answering and self.scope["method"] != "GET":
            self._crowd.add_body(self._claim, len(body))
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._receiving, self._received, self._unparsed = False, 0, 0
            self._allow(None if self._answering else limits.IDLE_SECONDS)
            super().on_message_complete()

    # The reply

    async def _serve(self, scope: Any, receive: Any, send: Any) -> None:
        claim, cycle = scope["state"].pop("claim", None), scope["state"].pop("cycle", None)
        try:
            async with self._crowd.downloads if _is_download(scope) else nullcontext():
                if cycle and not cycle.disconnected:
                    await self._routes(scope, receive, send)
        finally:
            if claim:
                self._crowd.release(claim)
            if claim is self._claim:
                self._claim = None

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self.cycle.body = bytearray()
        self._crowd.rest(self._socket)
        if not (self._receiving or self._deaf):
            self._allow(limits.IDLE_SECONDS)

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def is_closing(self) -> bool:
        return self.transport.is_closing()

    def close(self) -> None:
        """Closing on unread input resets the connection and loses the reply, so a sender is heard out."""
        if self.transport.is_closing() or not (self._receiving or self._deaf):
            self.transport.close()
            return
        self._go_deaf()
        self._allow(limits.REQUEST_SECONDS)
        if self.transport.can_write_eof():
            self.transport.write_eof()

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not (self.cycle.response_complete or self.cycle.disconnected)

    def _refuse(self, refusal: Refusal) -> None:
        """Ends the connection, with this reply unless the request has another."""
        self._go_deaf()
        begun = self._receiving and self.cycle and self.cycle.scope is self.scope
        if self._answering and (self.cycle.response_started or not self._receiving):
            self.cycle.keep_alive = False
            return
        if self._answering:
            self.cycle.disconnected, self.cycle.body = True, bytearray()
            self.cycle.message_event.set()
        if not (begun and self.cycle.response_started):
            self.write(_reply(refusal))
        self._crowd.rest(self._socket)
        self.close()

    def _go_deaf(self) -> None:
        self._deaf = True
        self.parser = httptools.HttpRequestParser(None)  # frees what the old one had gathered
        self.flow.resume_reading()

    # Time

    def _allow(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else self.loop.call_later(seconds, self._time_up)

    def _time_up(self) -> None:
        if self._receiving and not self._deaf:
            message = f"A request must arrive whole within {limits.REQUEST_SECONDS:g} seconds."
            self._refuse(Refusal("too_slow", message, 408))
        self.transport.close()


def _is_download(scope: Any) -> bool:
    return not scope["path"].startswith("/v1/")


def _head_too_large() -> Refusal:
    message = f"A request may have {limits.MAX_HEADERS} headers, of {limits.MAX_HEAD_BYTES:,} bytes in all."
    return Refusal("headers_too_large", message, 431)


def _reply(refusal: Refusal) -> bytes:
    body = to_json({"error": refusal.code, "message": refusal.message})
    headers = {"Content-Type": "application/json", "Content-Length": len(body), "Connection": "close"}
    lines = [f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}"]
    lines += [f"{name}: {value}" for name, value in (headers | getattr(refusal, "headers", {})).items()]
    return "\r\n".join([*lines, "", ""]).encode() + body

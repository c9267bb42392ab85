"""Reads a request's body within its limits, as JSON that can mean only one thing."""

import asyncio
import codecs
import json
import re
from collections import Counter
from typing import TypeVar

import msgspec
from aiohttp import StreamReader, web

from controller.adapters.http import limits
from controller.core.actors import PLAYER
from controller.core.refusal import Refusal
from controller.runtime.inbox import stopping

Body = TypeVar("Body", bound=msgspec.Struct)


class BodyReader:
    """Each role has its own share of memory for bodies that are arriving, so none can shut out another."""

    def __init__(self) -> None:
        self._bytes_held: Counter[str] = Counter()
        self._arriving: set[StreamReader] = set()

    async def read(self, request: web.Request, role: str) -> bytes:
        most = limits.MAX_PLAYER_BODY_BYTES if role == PLAYER else limits.MAX_BODY_BYTES
        declared, content = request.content_length or 0, request.content
        try:
            if declared <= most:
                body = (
                    content.read_nowait() if content.is_eof() else await self._wait_for(content, role, most)
                )
        except (web.RequestPayloadError, ConnectionError):
            raise Refusal("bad_json", "The body is cut short or wrongly encoded.", 422) from None
        if declared > most or len(body) > most:
            raise Refusal("too_large", f"A body may hold at most {most:,} bytes.", 413)
        return body

    async def _wait_for(self, content: StreamReader, role: str, most: int) -> bytes:
        """Stops reading once the body is longer than `most`."""
        body = bytearray()
        self._arriving.add(content)
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                while len(body) <= most and (chunk := await content.readany()):
                    body += chunk
                    self._bytes_held[role] += len(chunk)
                    is_full = self._bytes_held[role] > limits.MAX_BODY_BYTES_A_ROLE
                    if is_full and len(body) > limits.SMALL_BODY_BYTES:
                        raise limits.try_later("busy", "Too many large requests are open.", 503)
        except TimeoutError:
            message = f"A body must arrive whole within {limits.BODY_SECONDS:g} seconds."
            raise Refusal("too_slow", message, 408, {"Connection": "close"}) from None
        finally:
            self._bytes_held[role] -= len(body)
            self._arriving.remove(content)
        return bytes(body)

    def refuse_arriving(self) -> None:
        for content in self._arriving:
            content.set_exception(stopping())


def parse_body(raw: bytes, kind: type[Body]) -> Body:
    """Whatever content type the client gave. An empty body or `null` counts as an empty object."""
    raw = raw.removeprefix(codecs.BOM_UTF8).strip()
    try:
        body = msgspec.json.decode(b"{}" if raw in (b"", b"null") else raw, type=kind)
    except msgspec.ValidationError as error:
        raise bad_request("body", error) from None
    except ValueError as error:
        raise Refusal("bad_json", f"The body is not JSON in UTF-8: {error}.", 422) from None
    if raw:
        _REPEATED_KEY_CHECK.decode(raw.decode())
    return body


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> None:
    """msgspec keeps the last of two equal keys, where the client's own parser may have kept the first."""
    if len(dict(pairs)) < len(pairs):
        raise Refusal("bad_json", "An object in the body has the same key twice.", 422)


_REPEATED_KEY_CHECK = json.JSONDecoder(object_pairs_hook=_refuse_repeated_keys)


def bad_request(place: str, error: msgspec.ValidationError) -> Refusal:
    problem, _, path = str(error).partition(" - at `$")
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        problem, path = "There is no such field", f"{path.rstrip('`')}.{unknown[1]}"
    if "matching regex" in problem:
        problem = "It may not be blank, and an id or a name may not hold a control character"
    return Refusal("bad_request", f"{place}{path.rstrip('`'):.200}: {problem:.200}", 422)

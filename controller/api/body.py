"""Reads a request's body within its limits, as JSON that can mean only one thing."""

from typing import Any

from fastapi import Request
from pydantic_core import from_json, to_json
from starlette.requests import ClientDisconnect

from controller.api import limits
from controller.table.commands import MAX_BATCH
from controller.table.events import Refusal

_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{},"'))


async def read_body(request: Request, most: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise _too_large(most)
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            size += len(chunk)
            if size > most:
                raise _too_large(most)
    except ClientDisconnect:
        raise Refusal("bad_json", "The connection closed before the body ended.", 422) from None
    return b"".join(chunks).removeprefix(b"\xef\xbb\xbf").strip()


def parse_json(raw: bytes) -> Any:
    """The checks work on bytes, because a walk in Python would slow every batch of bets."""
    marks = _without_escaped_quotes(raw).translate(None, _NOT_MARKS)
    quotes = marks.count(b'"')
    if quotes > 4 * limits.MAX_VALUES:
        raise _too_many_values()
    skeleton = b"".join(marks.replace(b'""', b"").split(b'"')[::2])  # those outside strings
    if sum(map(skeleton.count, b",[{")) > limits.MAX_VALUES:
        raise _too_many_values()
    try:
        parsed = from_json(raw, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise Refusal("bad_json", f"The body is not JSON in UTF-8: {error}.", 422) from None
    brackets = skeleton.translate(_SQUARE, b",")
    for _ in range(limits.MAX_DEPTH):
        brackets = brackets.replace(b"[]", b"")
    if brackets:
        raise Refusal("bad_json", f"The body is nested more than {limits.MAX_DEPTH} deep.", 422)
    # The parser keeps only the last of two equal keys, and then a string has gone missing.
    if _without_escaped_quotes(to_json(parsed)).count(b'"') != quotes:
        raise Refusal("bad_json", "An object in the body has the same key twice.", 422)
    return parsed


def _without_escaped_quotes(raw: bytes) -> bytes:
    return raw.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in raw else raw


def _too_large(most: int) -> Refusal:
    message = f"A body may hold at most {most:,} bytes."
    return limits.OverLimit("too_large", message, 413, {"Connection": "close"})


def _too_many_values() -> Refusal:
    message = f"A body may hold at most {limits.MAX_VALUES:,} values, and a batch {MAX_BATCH:,} bets."
    return Refusal("bad_request", message, 422)

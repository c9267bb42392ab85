"""Reads a request's body as JSON that can mean only one thing."""

from typing import Any

from pydantic_core import from_json, to_json

from controller.adapters.http import limits
from controller.core.commands.money import MAX_BATCH
from controller.core.refusal import Refusal

_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{},"'))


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


def _too_many_values() -> Refusal:
    message = f"A body may hold at most {limits.MAX_VALUES:,} values, and a batch {MAX_BATCH:,} bets."
    return Refusal("bad_request", message, 422)

"""Finds whole frames in the shoe's bytes: `05, sequence, type, 0 to 6 data bytes, 03, checksum`."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple

START, END = b"\x05", b"\x03"
LONGEST_FRAME = 12

_FRAME = re.compile(rb"\x05([0-9])([A-Za-z])([^\x03]{0,6})\x03([0-9A-F]{2})")
# Answers to another host's commands: accepted, refused with a code, or text with a checksum.
_ANSWER = re.compile(rb"\x06|\x15.|\x02([ -~]{0,64}\x03)([0-9A-F]{2})", re.DOTALL)
_ANSWER_BEGUN = re.compile(rb"\x15|\x02[ -~]{0,64}(\x03[0-9A-F]?)?")
_PIECES = re.compile(rb"\x05[^\x05]*|[^\x05]+")


class Frame(NamedTuple):
    sequence: int
    kind: str
    data: bytes

    def follows(self, last: "Frame") -> bool:
        """The shoe counts from 1 to 9 and round again. It uses 0 only as it starts."""
        return self.sequence == last.sequence % 9 + 1

    def __str__(self) -> str:
        return f"{self.kind} {self.data.hex(' ').upper()}".rstrip()


class Framer:
    """No other byte of a frame is 05, so every 05 starts afresh, whatever came before it."""

    def __init__(self) -> None:
        self._begun = b""
        self._in_junk = False

    def feed(self, data: bytes) -> Iterator[Frame | None]:
        """Each good frame, and None once for each stretch of bytes that is neither that nor an answer."""
        for piece in _PIECES.findall(data):
            if piece.startswith(START):
                if self._begun:
                    yield None
                self._begun, self._in_junk = b"", False
            if not self._in_junk:
                yield from self._add(piece)

    @property
    def is_idle(self) -> bool:
        """True if the last byte ended a good frame or an answer."""
        return not (self._begun or self._in_junk)

    def _add(self, piece: bytes) -> Iterator[Frame | None]:
        text, self._begun = self._begun + piece, b""
        if (found := _FRAME.match(text)) and int(found[4], 16) == reduce(xor, text[1 : found.end() - 2]):
            yield Frame(int(found[1]), found[2].decode(), found[3])
            text = text[found.end() :]
        while (found := _ANSWER.match(text)) and _is_whole(found):
            text = text[found.end() :]
        frame_begun = text.startswith(START) and len(text) < LONGEST_FRAME and END not in text[:-2]
        if frame_begun or _ANSWER_BEGUN.fullmatch(text):
            self._begun = text
        elif text:
            self._in_junk = True
            yield None


def _is_whole(answer: re.Match[bytes]) -> bool:
    """The only source is unsure whether the checksum covers the leading 02, so either will do."""
    return answer[1] is None or reduce(xor, answer[1], int(answer[2], 16)) in (0, 2)

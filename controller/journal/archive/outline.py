"""An outline is an archived event without its bulk. The journal keeps it, so that much needs no file.

The look-up tables and the wheel's tests are rebuilt from outlines. What they hold is a stored format.
"""

import gzip
import zlib
from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from controller.core import events
from controller.core.clock import SINGLE_BETS
from controller.core.events import Event
from controller.core.game import Game
from controller.journal.archive.blocks import Block, compress
from controller.journal.archive.errors import damaged
from controller.journal.records import Record, read_record


class _Numbered(msgspec.Struct):
    seq: int


def outlines_of(game: Game, records: Iterable[Record]) -> list[Event]:
    return [_outline(game, each.event) for each in records if not isinstance(each.event, SINGLE_BETS)]


def _outline(game: Game, event: Event) -> Event:
    if isinstance(event, events.RoundSettled | events.RoundVoid):
        return replace(event, payouts={})
    if evidence := getattr(event, "evidence", None):
        return replace(event, evidence=game.thin_evidence(evidence), salt=msgspec.UNSET)
    return event


def pack(outlines: list[Event]) -> bytes:
    return compress(msgspec.json.Encoder().encode_lines(outlines))


@lru_cache(maxsize=2)
def unpack(game: Game, block: Block, packed: bytes) -> list[Record]:
    """An outline has no hash of its own, so each is given the one that ends its block."""
    try:
        bodies = gzip.decompress(packed).split(b"\n")[:-1]
    except (OSError, EOFError, zlib.error):
        raise damaged(block.file) from None
    numbers = (msgspec.json.decode(body, type=_Numbered).seq for body in bodies)
    return [read_record(game, seq, body, block.last_hash) for seq, body in zip(numbers, bodies, strict=True)]

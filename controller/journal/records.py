"""One record of the journal, and the hash that chains it to the one before."""

import hashlib
from collections.abc import Generator
from functools import cache
from typing import Any, Union

import msgspec

from controller.core.events import Event
from controller.core.game import Game
from controller.games import GAMES
from drivers.errors import UserError

GENESIS = "0" * 64

LATER_RELEASE = "A later release must have written it: install that one, or restore an earlier backup."


class JournalError(UserError):
    """The journal cannot be used as it is."""


class BadRecord(JournalError):
    def __init__(self, seq: int, problem: str) -> None:
        super().__init__(f"record {seq}: {problem}")
        self.seq = seq


class Record(msgspec.Struct, frozen=True, eq=False):
    event: Event
    body: bytes  # the event as it is stored, and as it was hashed
    hash: str

    @property
    def seq(self) -> int:
        return self.event.seq


Records = Generator[Record, None, None]


def chain(previous_hash: str, body: bytes) -> str:
    return hashlib.sha256(previous_hash.encode() + body).hexdigest()


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def check_link(seq: int, body: bytes, stored_hash: str, previous_seq: int, previous_hash: str) -> None:
    if seq != previous_seq + 1:
        raise BadRecord(previous_seq + 1, f"is missing: the next record is {seq}")
    if chain(previous_hash, body) != stored_hash:
        raise BadRecord(seq, "does not match its hash: it has been changed or moved")


def game_named_in(first_body: bytes) -> Game:
    try:
        name = str(msgspec.json.decode(first_body)["rules"]["game"])
    except (ValueError, LookupError, TypeError):
        raise BadRecord(1, "does not begin a journal") from None
    if name not in GAMES:
        raise BadRecord(
            1, f"begins a game of {name!r:.40}, which this release does not play. {LATER_RELEASE}"
        )
    return GAMES[name]


@cache
def _decoder(game: Game) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(Union[*game.all_events.values()])


def read_record(game: Game, seq: int, body: bytes, stored_hash: str) -> Record:
    """A record that is not understood whole is not passed over, since it may have moved money."""
    try:
        event: Event = _decoder(game).decode(body)
    except msgspec.ValidationError as error:
        if "unknown field" in str(error) or str(error).endswith("`$.type`"):
            raise BadRecord(
                seq, f"is an event that this release does not know ({error}). {LATER_RELEASE}"
            ) from None
        raise BadRecord(seq, f"is malformed: {error}") from None
    except ValueError as error:
        raise BadRecord(seq, f"is not JSON: {error}") from None
    if event.seq != seq:
        raise BadRecord(seq, "holds another record's number: it has been moved")
    return Record(event, body, stored_hash)

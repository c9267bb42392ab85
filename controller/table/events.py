"""The types that the table's parts pass to each other."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

# One fact, as the journal holds it: "type", "round", "at", and the fields of that type.
Event = dict[str, Any]
Reply = dict[str, Any]

SUPERVISOR = "supervisor"
PLAYER = "player"
WITNESS = "witness"


@dataclass(frozen=True, slots=True)
class Actor:
    """Who asks. A player's token has the role "player" and the player's name."""

    name: str
    role: str

    def may_see(self, player: str | None) -> bool:
        return self.role != PLAYER or self.name == player


class Refusal(Exception):
    """A request that the table will not carry out. It is raised before anything changes."""

    def __init__(self, code: str, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status


def timestamp(epoch_seconds: float) -> str:
    return datetime.fromtimestamp(epoch_seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"

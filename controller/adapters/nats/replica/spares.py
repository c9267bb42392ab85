"""What a spare says of itself, and what its table makes of that."""

import math
import time
from contextlib import suppress

import msgspec
from nats.aio.msg import Msg

from controller.adapters.nats.replica.report import SpareState

SILENT_AFTER_SECONDS = 15


class Heartbeat(msgspec.Struct):
    machine: str
    journal_id: str
    caught_up: bool


class Spares:
    """A table may have more than one, and any that has caught up will do."""

    def __init__(self, journal_id: str) -> None:
        self._journal_id = journal_id
        self._behind = self._ready = ("", -math.inf)  # a machine, and when it said so

    async def hear(self, message: Msg) -> None:
        with suppress(ValueError):  # it is no spare's
            beat = msgspec.json.decode(message.data, type=Heartbeat)
            if beat.caught_up and beat.journal_id == self._journal_id:
                self._ready = beat.machine[:64], time.monotonic()
            else:
                self._behind = beat.machine[:64], time.monotonic()

    def best(self) -> tuple[SpareState, str | None]:
        """The state and the machine name of the spare that is most up to date."""
        since = time.monotonic() - SILENT_AFTER_SECONDS
        if self._ready[1] > since:
            return "ready", self._ready[0]
        return ("behind", self._behind[0]) if self._behind[1] > since else ("none", None)

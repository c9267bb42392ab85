"""What roulette adds to the table's state."""

from enum import StrEnum
from typing import Any

from controller.core import events as common
from controller.core.events import Event
from controller.core.round.state import TableState
from controller.games.roulette import events
from controller.games.roulette.settings import RouletteSettings

NO_SPINS_TO_VOID = 3
UNREAD_SPINS_TO_FAULT = 3
# The head counts as misaligned once this many of the recent results lay the same distance from its reading.
SAME_OFFSETS_TO_FAULT, OFFSETS_KEPT = 3, 20


class SpinPhase(StrEnum):
    SPINNING = "spinning"
    CONFIRMING = "confirming"


class RouletteState(TableState[RouletteSettings]):
    SNAPSHOT_FIELDS = (*TableState.SNAPSHOT_FIELDS, "unread_run", "unexplained", "offsets")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.no_spins = 0
        self.no_spin: events.NoSpinCalled | None = None  # the latest, until the ball is spun again
        self.unread_run: list[list[str]] = []  # the suspect sensors of each unread spin since one was read
        self.unexplained: int | None = None  # the round's latest spin that was called off with no reason
        self.offsets: list[int] = []  # of recent results from the sensors' number, in pockets clockwise
        self._forget_ball()

    def _forget_ball(self) -> None:
        self.dropped = False  # the ball has left the track, so somebody may have seen its number
        self.flight: events.GoodFlight | None = None  # the sensors' verdict, once it is on record
        self.named: events.PocketNamed | None = None  # the second source's word
        self.dispute_cause: str | None = None

    @property
    def disputed(self) -> bool:
        return self.dispute_cause is not None

    @property
    def spin(self) -> int:
        """Which of the round's balls is in play, or comes next."""
        return self.no_spins + 1

    @property
    def reading(self) -> str | None:
        """The sensors' number, once it is on record."""
        return self.flight.pocket if isinstance(self.flight, events.PocketRead) else None

    @property
    def unread(self) -> bool:
        return isinstance(self.flight, events.PocketUnread)

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case common.RoundOpened():
                self.no_spins, self.no_spin, self.unexplained = 0, None, None
                self._forget_ball()
            case events.BallLaunched():
                self.no_spin = None
            case events.NoSpinCalled():
                if event.by and not event.note:
                    self.unexplained = self.spin
                self.no_spins, self.no_spin = self.no_spins + 1, event
                self._forget_ball()
                if event.reason in ("unreadable", "ball_lost"):
                    self._count_unread(event.suspects or [])
            case events.NoSpinExplained():
                self.unexplained = None
            case events.BallDropped() | events.BallRested():
                self.dropped = True
            case events.PocketRead():
                self.flight, self.unread_run = event, []
            case events.PocketUnread():
                self.flight, self.dispute_cause = event, self.dispute_cause or "unread"
                self._count_unread(event.suspects)
            case events.PocketNamed():
                self.named, self.dropped = event, True
            case events.DollyDisputed():
                self.dispute_cause = event.cause
            case events.SpinResult() if self.reading:
                self._count_offset(self.reading, event.result["pocket"])
            case events.SpinResult(evidence=dict()) | common.FaultRaised(code="unread_spins"):
                self.unread_run = []
            case common.FaultRaised(code="misaligned"):
                self.offsets = []

    def _count_unread(self, suspects: list[str]) -> None:
        self.unread_run = [*self.unread_run, suspects][-UNREAD_SPINS_TO_FAULT:]

    def _count_offset(self, read: str, paid: str) -> None:
        pockets = self.settings.pockets
        half = len(pockets) // 2
        offset = (pockets.index(paid) - pockets.index(read) + half) % len(pockets) - half
        self.offsets = [*self.offsets, offset][-OFFSETS_KEPT:]

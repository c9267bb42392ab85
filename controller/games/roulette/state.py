"""The steps of a spin, and what roulette adds to the table's state."""

from typing import Any

from controller.core import events as common
from controller.core.events import Event
from controller.core.phases import COMMON_STEPS, Step
from controller.core.state import TableState
from controller.games.roulette import events
from controller.games.roulette.settings import RouletteSettings

NO_SPINS_TO_VOID = 3
UNREAD_SPINS_TO_FAULT = 3


def enough_rotations(event: events.GoodFlight | events.SpinResult, settings: RouletteSettings) -> bool:
    return event.rotations is None or event.rotations >= settings.min_rotations


STEPS = (
    *COMMON_STEPS,
    Step(events.BallLaunched, "no_more_bets", "spinning"),
    Step(events.NoSpinCalled, "no_more_bets spinning confirming", "no_more_bets"),
    Step(events.SpinResult, "spinning confirming", "settling", enough_rotations),
    Step(events.PocketRead, "spinning", "confirming", enough_rotations),
    Step(events.PocketUnread, "spinning", "confirming", enough_rotations),
    Step(events.Witnessed, "spinning confirming", None),
    Step(events.DollyDisputed, "confirming", None),
    Step(common.DecisionsOpened, "settling", "deciding"),
    Step(common.DecisionsClosed, "deciding", "settling"),
    Step(common.RoundVoid, "betting no_more_bets spinning confirming", "waiting"),
)


class RouletteState(TableState[RouletteSettings]):
    LASTING = (*TableState.LASTING, "unread_run", "unexplained")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.no_spins = 0
        self.no_spin: events.NoSpinCalled | None = None  # the latest, until the ball is spun again
        self.unread_run: list[list[str]] = []  # the suspect sensors of each unread spin since one was read
        self.unexplained: int | None = None  # the round's latest spin that was called off with no reason
        self._forget_ball()

    def _forget_ball(self) -> None:
        self.flight: events.GoodFlight | None = None  # of the ball that waits for the dolly
        self.witnessed: str | None = None
        self.disputed = False

    @property
    def spin(self) -> int:
        """Which of the round's balls is in play, or comes next."""
        return self.no_spins + 1

    @property
    def reading(self) -> str | None:
        """The sensors' number, while it waits for the dolly."""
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
            case events.PocketRead():
                self.flight, self.unread_run = event, []
            case events.PocketUnread():
                self.flight, self.disputed = event, True
                self._count_unread(event.suspects)
            case events.Witnessed():
                self.witnessed = event.pocket
            case events.DollyDisputed():
                self.disputed = True
            case events.SpinResult(evidence=dict()) | common.FaultRaised(code="unread_spins"):
                self.unread_run = []

    def _count_unread(self, suspects: list[str]) -> None:
        self.unread_run = [*self.unread_run, suspects][-UNREAD_SPINS_TO_FAULT:]

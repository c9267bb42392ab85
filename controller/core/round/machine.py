"""The phases of a round and the ways between them. Each way is an event, and a game adds its own."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from transitions import Machine, MachineError

from controller.core import events
from controller.core.events import Event
from controller.core.settings import GameSettings


class Step(NamedTuple):
    event: type[Event]
    sources: str  # phases, separated by spaces
    target: str | None  # None: allowed there, and the phase stays
    guard: Callable[[Any, Any], bool] | None = None  # given the event and the game's settings


BETWEEN_ROUNDS = frozenset({"closed", "waiting", "result", "fault"})

COMMON_STEPS = (
    Step(events.TableOpened, "closed", "waiting"),
    Step(events.RoundOpened, "waiting result", "betting"),
    Step(events.BetsAccepted, "betting", None),
    Step(events.BetWithdrawn, "betting", None),
    Step(events.BetsClosed, "betting", "no_more_bets"),
    Step(events.Decided, "deciding", None),
    Step(events.RoundSettled, "settling", "result"),
    Step(events.FaultRaised, "closed waiting result fault", "fault"),
    Step(events.Resumed, "fault", "waiting"),
    Step(events.TableClosed, "waiting result fault", "closed"),
)


def phases_in(steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(phase for step in steps for phase in step.sources.split()))


class OutOfPhase(Exception):
    """An event that the machine does not allow now."""


class RoundMachine:
    """The `transitions` machine, behind one typed method."""

    phase: str

    def __init__(self, steps: Sequence[Step], phase: str = "closed") -> None:
        self._machine = Machine(
            self, phases_in(steps), initial=phase, auto_transitions=False, model_attribute="phase"
        )
        # Bets come by the thousand and move nothing, so they do not go through the machine's callbacks.
        self._stays = {
            (step.event, source)
            for step in steps
            for source in step.sources.split()
            if step.target is None and step.guard is None
        }
        for step in steps:
            self._machine.add_transition(
                step.event.tag(), [*step.sources.split()], step.target, conditions=step.guard
            )

    def fire(self, event: Event, settings: GameSettings) -> None:
        """Moves on by this event. One that no step names is allowed in every phase."""
        if (type(event), self.phase) in self._stays:
            return
        trigger = self._machine.events.get(event.tag())
        try:
            allowed = trigger is None or trigger.trigger(self, event, settings)
        except MachineError:
            allowed = False
        if not allowed:
            raise OutOfPhase(f"this {event.tag()} is not allowed in the phase {self.phase}")

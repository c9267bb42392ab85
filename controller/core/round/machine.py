"""The state machine that runs a game's procedure. It is the one place that refuses what is out of phase.

Each game declares its procedure in its own `procedure.py`, with the classes here.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from transitions import Machine

from controller.core.events import Event
from controller.core.refusal import Refusal
from controller.core.settings import GameSettings
from drivers.decoder import DeviceAction


class Phase(StrEnum):
    """The phases that core code knows. A game adds its own in another enum."""

    CLOSED = "closed"
    WAITING = "waiting"
    BETTING = "betting"
    NO_MORE_BETS = "no_more_bets"
    DECIDING = "deciding"
    SETTLING = "settling"
    RESULT = "result"
    FAULT = "fault"


BETWEEN_ROUNDS = frozenset({Phase.CLOSED, Phase.WAITING, Phase.RESULT, Phase.FAULT})


class Step(NamedTuple):
    """An allowed event. With a `target`, even the present phase, it starts that phase's timeout afresh."""

    event: type[Event]
    target: StrEnum | None = None
    guard: Callable[[Any, Any], bool] | None = None  # called with the event and the game's settings


class Allow(NamedTuple):
    """An allowed command. If its guard is false, it is refused with the words `otherwise`."""

    command: type[Any]
    guard: Callable[[Any], object] | None = None  # called with the table
    otherwise: str = ""


def steps(*events: type[Event]) -> list[Step]:
    return [Step(event) for event in events]


def allow(*commands: type[Any]) -> list[Allow]:
    return [Allow(command) for command in commands]


class Timeout(NamedTuple):
    seconds: Callable[[Any], float]  # called with the table's state
    action: Callable[[Any], None]  # called with the table, at every tick until the phase or deadline changes


NO_TIMEOUT = Timeout(lambda state: math.inf, lambda table: None)


@dataclass(frozen=True)
class PhaseRules:
    explanation: str  # for somebody whose command is refused in this phase
    allows: list[Step | Allow]
    timeout: Timeout = NO_TIMEOUT
    device: DeviceAction = DeviceAction.HOLD  # what an automatic wheel is told to do

    def plus(self, *more: Step | Allow) -> "PhaseRules":
        return replace(self, allows=[*self.allows, *more])


@dataclass(frozen=True)
class Procedure:
    phases: Mapping[str, PhaseRules]
    always: list[Step | Allow]  # in every phase, unless that phase has its own entry

    @cached_property
    def steps(self) -> dict[str, dict[type[Event], Step]]:
        return {
            phase: {each.event: each for each in (*self.always, *rules.allows) if isinstance(each, Step)}
            for phase, rules in self.phases.items()
        }

    @cached_property
    def _allowed(self) -> dict[str, dict[type[Any], Allow]]:
        return {
            phase: {each.command: each for each in (*self.always, *rules.allows) if isinstance(each, Allow)}
            for phase, rules in self.phases.items()
        }

    @cached_property
    def events(self) -> list[type[Event]]:
        return list(dict.fromkeys(event for allowed in self.steps.values() for event in allowed))

    @cached_property
    def commands(self) -> list[type[Any]]:
        return list(dict.fromkeys(command for allowed in self._allowed.values() for command in allowed))

    def check_game(self, command: type[Any], game: str, status: int = 409) -> None:
        if command not in self.commands:
            raise Refusal("wrong_game", f"That is not part of {game}.", status)

    def check_phase(self, command: type[Any], phase: str, table: object) -> None:
        allowed = self._allowed[phase].get(command)
        if allowed is None:
            raise self._wrong_phase(phase)
        if allowed.guard and not allowed.guard(table):
            raise self._wrong_phase(phase, allowed.otherwise)

    def check_event(self, event: type[Event], phase: str) -> None:
        """For a command whose event depends on its content."""
        if event not in self.steps[phase]:
            raise self._wrong_phase(phase)

    def _wrong_phase(self, phase: str, why: str = "") -> Refusal:
        return Refusal("wrong_phase", f"That is not possible now. {why or self.phases[phase].explanation}")


class OutOfPhase(Exception):
    """An event that the procedure does not allow now."""


class RoundMachine:
    """One table's place in its procedure."""

    # `transitions` sets these two.
    phase: str
    trigger: Callable[..., bool]

    def __init__(self, procedure: Procedure, phase: str) -> None:
        self._steps = procedure.steps
        phases = [*map(str, procedure.phases)]
        machine = Machine(self, phases, initial=str(phase), auto_transitions=False, model_attribute="phase")
        for source, allowed in self._steps.items():
            for event, target, guard in allowed.values():
                if target or guard:
                    machine.add_transition(event.tag(), str(source), target and str(target), conditions=guard)

    def allows(self, event: type[Event]) -> bool:
        return event in self._steps[self.phase]

    def fire(self, event: Event, settings: GameSettings) -> None:
        step = self._steps[self.phase].get(type(event))
        if step is None or ((step.target or step.guard) and not self.trigger(event.tag(), event, settings)):
            raise OutOfPhase(f"this {event.tag()} is not allowed in the phase {self.phase}")

"""Every phase of a round and every way between them. A trigger is the type of the event that is applied."""

from collections.abc import Callable
from typing import NamedTuple

from transitions import Machine, MachineError

from controller.games.settings import HouseRules
from controller.table.events import Event


class Step(NamedTuple):
    event: str
    sources: str  # phases, separated by spaces
    target: str | None  # None: allowed there, and the phase stays
    guard: Callable[[Event, HouseRules], bool] | None = None


def enough_rotations(event: Event, house: HouseRules) -> bool:
    return event["rotations"] is None or bool(event["rotations"] >= house.roulette.min_rotations)


_EVERY_TABLE = (
    Step("table_opened", "closed", "waiting"),
    Step("round_opened", "waiting result", "betting"),
    Step("bets_accepted", "betting", None),
    Step("bet_withdrawn", "betting", None),
    Step("bets_closed", "betting", "no_more_bets"),
    Step("decided", "deciding", None),
    Step("round_settled", "settling", "result"),
    Step("fault", "closed waiting result fault", "fault"),
    Step("resumed", "fault", "waiting"),
    Step("table_closed", "waiting result fault", "closed"),
)

STEPS = {
    "roulette": (
        *_EVERY_TABLE,
        Step("ball_launched", "no_more_bets", "spinning"),
        Step("no_spin", "no_more_bets spinning confirming", "no_more_bets"),
        Step("result", "spinning confirming", "settling", enough_rotations),
        Step("pocket_read", "spinning", "confirming", enough_rotations),
        Step("pocket_unread", "spinning", "confirming", enough_rotations),
        Step("witnessed", "spinning confirming", None),
        Step("dolly_disputed", "confirming", None),
        Step("decisions_opened", "settling", "deciding"),
        Step("decisions_closed", "deciding", "settling"),
        Step("round_void", "betting no_more_bets spinning confirming", "waiting"),
    ),
    "red_dog": (
        *_EVERY_TABLE,
        Step("card", "no_more_bets", "dealing"),
        Step("card", "dealing drawing", None),
        Step("misread", "no_more_bets dealing drawing", None),
        Step("twin_queried", "no_more_bets dealing drawing", None),
        Step("decisions_opened", "dealing", "deciding"),
        Step("decisions_closed", "dealing deciding", "drawing"),
        Step("result", "dealing drawing", "settling"),
        Step("round_void", "betting no_more_bets dealing deciding drawing", "waiting"),
    ),
}


def phases_of(game: str) -> list[str]:
    return list(dict.fromkeys(phase for step in STEPS[game] for phase in step.sources.split()))


class OutOfPhase(Exception):
    """An event that the machine does not allow now."""


class RoundMachine:
    """The `transitions` machine, behind one typed method."""

    phase: str

    def __init__(self, game: str, phase: str = "closed") -> None:
        self._machine = Machine(
            self, phases_of(game), initial=phase, auto_transitions=False, model_attribute="phase"
        )
        for step in STEPS[game]:
            self._machine.add_transition(
                step.event, [*step.sources.split()], step.target, conditions=step.guard
            )

    def fire(self, event: Event, house: HouseRules) -> None:
        """Moves on by this event. Events that are not triggers are allowed in every phase."""
        trigger = self._machine.events.get(event["type"])
        try:
            allowed = trigger is None or trigger.trigger(self, event, house)
        except MachineError:
            allowed = False
        if not allowed:
            raise OutOfPhase(f"this {event['type']} is not allowed in the phase {self.phase}")

    def diagram(self) -> str:
        """The machine's own transitions as a Mermaid state diagram."""
        arrows = [
            f"    {source} --> {transition.dest}: {name}"
            for name, trigger in self._machine.events.items()
            for source, transitions in trigger.transitions.items()
            for transition in transitions
            if transition.dest
        ]
        return "\n".join(["stateDiagram-v2", "    [*] --> closed", *arrows])

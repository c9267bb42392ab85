"""All that the controller needs from a game. Each game's package fills in one of these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from controller.core.events import COMMON_EVENTS, Event, Outcome, StoredRules
from controller.core.money.rules import AnyRules
from controller.core.round.machine import Procedure
from controller.core.round.state import AnyState
from controller.core.round.table import AnyTable
from controller.core.settings import GameSettings, HouseRules


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str  # `table.game`, and the name of its section of the configuration
    title: str
    device: Literal["wheel", "shoe"]
    settings: type[GameSettings]
    template: str  # what `tableside init` writes for it
    rules: type[AnyRules]
    procedure: Procedure
    state: type[AnyState]
    table: type[AnyTable]
    audit: Callable[[Any, Event], None]  # given the state before a record; raises AuditError
    # Whether a record that was right by the reader of its day would be refused by today's.
    is_doubtful: Callable[[Any, Event], bool] = lambda state, event: False
    # What the journal keeps of an archived record's evidence.
    thin_evidence: Callable[[Any], Any] = lambda evidence: evidence
    outcome: type  # the shape of its results, for the OpenAPI document
    wheel_health: type | None = None  # and of the report on its wheel, if it has one
    describe: Callable[[Outcome], str]  # a result in a few words
    # Codes that it can report, so that each one's metric exists before it first happens.
    faults: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    screens: tuple[Path, ...] = ()  # its own folder of scripts and styles, and any that it shares

    @cached_property
    def all_events(self) -> dict[str, type[Event]]:
        """By tag. A game's event replaces a common one that has the same tag."""
        return {kind.tag(): kind for kind in (*COMMON_EVENTS, *self.procedure.events)}

    def read_rules(self, stored: StoredRules) -> AnyRules:
        settings = self.settings.model_validate(self.settings.FORMER_DEFAULTS | stored[self.name])
        return self.rules(settings, HouseRules.read(stored).limits)

    def new_state(self, stored: StoredRules, phase: str = "closed") -> AnyState:
        return self.state(self.read_rules, self.procedure, stored, phase)

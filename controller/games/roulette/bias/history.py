"""Feeds a journal's events to the tests, and starts again when a correction changes the past."""

import re
from dataclasses import dataclass, field
from typing import Self

from controller.core import events as common
from controller.core.events import Event
from controller.core.settings import GameSettings
from controller.games.roulette import events
from controller.games.roulette.bias.health import WheelHealth
from controller.games.roulette.settings import RouletteSettings
from drivers.readings import Evidence

FOLLOWED = (
    *(common.JournalCreated, common.Configured, common.CroupierChanged, common.CroupierLeft),
    *(common.RoundSettled, common.RoundVoid, common.RoundCorrected),
    *(events.NoSpinCalled, events.GoodFlight, events.SpinResult),
)

_RIM_STATION = re.compile(r"R([012])@")
_CLOCKWISE, _ANTICLOCKWISE = ("012", "120", "201"), ("210", "102", "021")


@dataclass
class WheelHistory:
    health: WheelHealth
    first_round: int = 0  # earlier ones are passed over
    seq: int = 0  # the last record taken
    hash: str | None = None  # and its hash
    croupier: str | None = None
    corrections: dict[int, str | None] = field(default_factory=dict)  # by round, the pocket that now stands
    corrected_until: int = 0  # the last correction's record
    outdated: bool = False  # `health` holds a result that has since been corrected

    @classmethod
    def of(cls, settings: GameSettings, first_round: int = 0) -> Self:
        if not isinstance(settings, RouletteSettings):
            raise TypeError("only roulette has a wheel")
        return cls(WheelHealth(settings.wheel), first_round)

    def start_again(self) -> None:
        """The corrections are kept, so that the second reading counts each round as it now stands."""
        self.health = WheelHealth(self.health.wheel)
        self.seq, self.hash, self.croupier, self.outdated = 0, None, None, False

    def take(self, event: Event, record_hash: str) -> None:
        self.seq, self.hash, number = event.seq, record_hash, event.round
        match event:
            case common.JournalCreated() | common.Configured():
                wheel = RouletteSettings.model_validate(event.rules["roulette"]).wheel
                if wheel != self.health.wheel:
                    self.health = WheelHealth(wheel)
            case common.CroupierChanged():
                self.croupier = event.by
            case common.CroupierLeft():
                self.croupier = None
            case _ if number < self.first_round:
                pass
            case common.RoundCorrected() if event.seq > self.corrected_until:
                self.corrections[number] = event.result["pocket"] if event.result else None
                self.corrected_until, self.outdated = event.seq, True
            case events.NoSpinCalled() if event.reason != "unreadable":  # that one is the sensors' doing
                self.health.add_throw(self.croupier, True, number)
            case events.GoodFlight(evidence=evidence) | events.SpinResult(evidence=dict(evidence)):
                self.health.add_throw(self.croupier, False, number)
                if drop := last_pass(evidence.get("pulses", "")):
                    self.health.add_drop(*drop, number)
            case common.RoundSettled() | common.RoundVoid():
                played = event.result["pocket"] if isinstance(event, common.RoundSettled) else None
                if pocket := self.corrections.get(number, played):
                    self.health.add_result(pocket, number)


def last_pass(pulses: str) -> tuple[int, bool] | None:
    """The last rim station that the ball passed, and whether clockwise."""
    three = _last_three_stations(pulses)
    return (int(three[-1]), three in _CLOCKWISE) if three else None


def thin_evidence(evidence: Evidence) -> Evidence:
    """Reduces a spin's evidence to the part that the bias tests read."""
    stations = _last_three_stations(evidence.get("pulses", ""))
    return {"pulses": " ".join(f"R{station}@" for station in stations)}


def _last_three_stations(pulses: str) -> str:
    """A pulse out of order is no pass."""
    stations = "".join(_RIM_STATION.findall(pulses))
    for end in range(len(stations), 2, -1):
        three = stations[end - 3 : end]
        if three in _CLOCKWISE or three in _ANTICLOCKWISE:
            return three
    return ""

"""Judges a wheel's readings: each launch ends in one result or one no spin."""

from dataclasses import dataclass

from controller.games.roulette.wheels import colour
from drivers.readings import Evidence, Flight, Landed, Launched, LikelyPocket, Lost, Reading

_NO_SPINS = {
    "same_direction": "the ball ran the same way as the rotor",
    "rotor_stopped": "the rotor was not turning",
    "ball_lost": "the ball left the wheel or never settled",
    "unreadable": "the pocket could not be read beyond doubt",
}


def _note(evidence: Evidence) -> str:
    return f" ({evidence['note']})" if "note" in evidence else ""


@dataclass(frozen=True, slots=True)
class ValidSpin:
    pocket: str
    rotations: int | None  # None where the wheel vouches for them
    evidence: Evidence

    def in_words(self, needed: int) -> str:
        flight = (
            "The wheel vouches for the rotations and counts none"
            if self.rotations is None
            else f"The ball made {self.rotations} rotations against the rotor, where {needed} are needed, "
            "and came to rest"
        )
        return f"Result: {self.pocket} {colour(self.pocket)}. {flight}{_note(self.evidence)}."


@dataclass(frozen=True, slots=True)
class NoSpin:
    reason: str
    rotations: int | None
    evidence: Evidence
    flew_well: bool = False  # or may have: the ball may lie in a pocket that should be paid
    suspects: tuple[str, ...] = ()  # the sensors that may be why

    def in_words(self, needed: int) -> str:
        if self.reason == "too_few_rotations":
            made = f"{self.rotations} whole rotation{'s' * (self.rotations != 1)}"
            return f"No spin: the ball made {made}, where {needed} are needed."
        return f"No spin: {_NO_SPINS.get(self.reason, self.reason)}{_note(self.evidence)}."


Verdict = ValidSpin | NoSpin


class SpinJudge:
    def __init__(self, min_rotations: int) -> None:
        self._min_rotations = min_rotations
        self._awaiting_verdict = False
        self._flight: Flight | None = None
        self.likely: ValidSpin | None = None  # on too few readings to be a verdict

    def read(self, reading: Reading) -> Verdict | None:
        """The spin's verdict, from the reading that first makes it known."""
        if isinstance(reading, Launched):
            self._awaiting_verdict, self._flight, self.likely = True, None, None
            return None
        verdict = self._judge(reading) if self._awaiting_verdict else None
        if verdict:
            self._awaiting_verdict = False
        return verdict

    def _judge(self, reading: Reading) -> Verdict | None:
        match reading:
            case Flight():
                self._flight = reading
                reason = self._flaw(reading)
                short = reason == "too_few_rotations"
                if reason and (reading.patchy == "ball" or (reading.patchy and not short)):
                    # It may have been a good spin after all, and then a short count is no count.
                    return NoSpin("unreadable", None if short else reading.rotations, reading.evidence, True)
                return NoSpin(reason, reading.rotations, reading.evidence) if reason else None
            case LikelyPocket() if self._flight:
                self.likely = ValidSpin(reading.pocket, self._flight.rotations, reading.evidence)
            case Landed() if self._flight:
                return ValidSpin(reading.pocket, self._flight.rotations, reading.evidence)
            case Landed():
                return NoSpin("unreadable", None, reading.evidence)
            case Lost():
                rotations = self._flight.rotations if self._flight else None
                return NoSpin(
                    reading.reason, rotations, reading.evidence, bool(self._flight), reading.suspects
                )
        return None

    def _flaw(self, flight: Flight) -> str | None:
        if flight.rotations is not None and flight.rotations < self._min_rotations:
            return "too_few_rotations"
        if flight.rotor is None:
            return "rotor_stopped"
        if flight.ball == flight.rotor:
            return "same_direction"
        return None

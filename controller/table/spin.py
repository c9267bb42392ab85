"""Judges a wheel's readings: each launch ends in one result or one no spin."""

from dataclasses import dataclass

from drivers.readings import Evidence, Flight, Landed, Launched, LikelyPocket, Lost, Reading


@dataclass(frozen=True, slots=True)
class ValidSpin:
    pocket: str
    rotations: int | None  # None where the wheel vouches for them
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class NoSpin:
    reason: str
    rotations: int | None
    evidence: Evidence
    flew_well: bool = False  # only the pocket is missing
    suspects: tuple[str, ...] = ()  # the sensors that may be why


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

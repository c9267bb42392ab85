"""Flights that were only partly seen, through a dead sensor, lost pulses or a hand on the rotor.

A no spin throws the ball's pocket away, so it needs proof just as a result does.
"""

from collections.abc import Sequence

from drivers.readings import Direction
from drivers.wheels.sensorhead.flight import LAST_STEP_SECONDS, SURE_PASSES
from drivers.wheels.sensorhead.track import ROTOR, Pulse, Track, follow

_RETHROWN = 0.7  # a ball whose pulses come this much closer together has been thrown again
_MOST = 0.8  # to prove a flight bad: the share of its passes seen, and of its pulses used


def may_be_in_track(run: Track) -> bool:
    """True if silence after the run may be lost pulses: the rim loses some, or the ball was still fast."""
    return bool(run.missed_stations()) or run.paces()[-1] < LAST_STEP_SECONDS


def run_is_patchy(run: Track, rim_times: Sequence[float], noisy_rim: bool) -> bool:
    """True if the run may be part of a longer one, or may have gone the other way."""
    before, after = [at for at in rim_times if at < run.start], [at for at in rim_times if at > run.end]
    during = [seen.at for seen in run.passes]
    if noisy_rim and after:  # even one pulse may be the ball's, between passes that were lost
        return True
    return _slows(before, during) or _slows(during, after) or _has_many_gaps(run)


def rotor_across_gaps(run: Track, rotor: Track | None) -> Direction | None:
    """The rotor's direction, if it was followed for half of the run, however few passes were seen."""
    during = _during(run, rotor)
    if during is None or len(during.passes) < SURE_PASSES:
        return None
    # Stations 0, 2, 1 look like 0, 1, 2 at twice the speed with every other pulse lost.
    if during.steps >= 2 * (len(during.passes) - 1):
        return None
    return during.direction if during.end - during.start >= (run.end - run.start) / 2 else None


def rotor_is_patchy(
    run: Track, rotor: Track | None, turning: Direction | None, zero: Sequence[Pulse]
) -> bool:
    """True if the rotor seems stopped, or to run with the ball, and the flight's Z pulses do not prove it."""
    pulses = [pulse for pulse in zero if run.start <= pulse[0] <= run.end]
    if turning != run.direction:
        return turning is None and bool(pulses)
    if run.missed_stations():  # with every other Z pulse lost too, the rotor would seem to turn the other way
        return True
    during, at_first = _during(run, rotor), follow(pulses[: SURE_PASSES + 1], ROTOR)
    if during is None or at_first is None or at_first.sign != during.sign:
        return True
    return _has_many_gaps(during) or len(during.passes) < max(SURE_PASSES, _MOST * len(pulses))


def _during(run: Track, rotor: Track | None) -> Track | None:
    passes = [seen for seen in rotor.passes if seen.at <= run.end] if rotor else []
    return Track(rotor.sign, passes) if rotor and len(passes) > 1 else None


def _has_many_gaps(track: Track) -> bool:
    return len(track.passes) <= _MOST * (track.steps + 1)


def _slows(earlier: Sequence[float], later: Sequence[float]) -> bool:
    """True if one ball could have given pulses at both sets of times."""
    if min(len(earlier), len(later)) < 2:
        return False
    first, second = ((times[-1] - times[0]) / (len(times) - 1) for times in (earlier, later))
    return second > _RETHROWN * first

"""What a spin's pulses say about the sensors and the bearing, for the technician."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log
from statistics import median

from drivers.wheels.sensorhead.track import Offsets, Pulse, Track

_OUT_OF_PLACE = 0.015  # steps, about a fifth of a pocket
_STIFF = 0.01  # the share of its speed lost in a second; a good bearing loses a fifth of this

# By sensor: passes "due" and "missed", "false" pulses, and those of them that only "doubled" a pass.
Tally = Counter[tuple[str, str]]


def count_passes(kind: str, track: Track) -> Tally:
    missed = track.missed_stations()
    due = [*missed, *(seen.station for seen in track.passes)]
    return Counter([(f"{kind}{n}", "due") for n in due] + [(f"{kind}{n}", "missed") for n in missed])


def dead_beside_one(kind: str, pulses: Sequence[Pulse]) -> Tally:
    """One sensor alone makes no track. If it pulses once a turn, the other two missed as many passes."""
    gaps = [later - earlier for (earlier, _), (later, _) in pairwise(pulses)]
    dead = silent(kind, pulses, strays=0) if gaps and max(gaps) < 1.5 * min(gaps) else []
    return Counter({(sensor, status): len(pulses) for sensor in dead for status in ("due", "missed")})


def silent(kind: str, pulses: Sequence[Pulse], strays: float) -> list[str]:
    """The sensors with at most the share `strays` of the pulses of another that saw several turns."""
    counts = Counter(station for _, station in pulses)
    most = max(counts.values(), default=0)
    return [f"{kind}{station}" for station in range(3) if most >= 4 and counts[station] <= strays * most]


def misplaced(kind: str, track: Track | None, offsets: Offsets) -> list[str]:
    """The sensor whose passes keep coming early, or late, between those of the other two."""
    if track is None:
        return []
    errors: list[list[float]] = [[], [], []]
    for a, b, c in zip(track.passes, track.passes[1:], track.passes[2:], strict=False):
        if c.travel - a.travel == 2:
            start, middle, end = (seen.travel + track.sign * offsets[seen.station] for seen in (a, b, c))
            errors[b.station].append(start + (end - start) * (b.at - a.at) / (c.at - a.at) - middle)
    if min(map(len, errors)) < 2:
        return []
    slowing = sum(map(median, errors)) / 3  # which moves all three alike
    worst = max(range(3), key=lambda station: abs(median(errors[station]) - slowing))
    usual = median(errors[worst]) - slowing
    steady = sum(abs(error - slowing - usual) < abs(usual) / 3 for error in errors[worst])
    return [f"{kind}{worst}"] if abs(usual) > _OUT_OF_PLACE and steady > 0.7 * len(errors[worst]) else []


def stiffness(rotor: Track) -> float:
    """The share of its speed that the rotor loses in a second, or 0 unless it does so turn after turn."""
    paces, passes = rotor.paces(), rotor.passes
    lag = 3 if len(paces) > 4 else 1
    losses = sorted(
        log(paces[n] / paces[n - lag]) / (passes[n].at - passes[n - lag].at) for n in range(lag, len(paces))
    )
    return median(losses) if len(losses) > 1 and losses[len(losses) // 5] > _STIFF else 0.0

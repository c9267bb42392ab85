"""Measures, from one spin and its confirmed pocket, where the Z and P sensors seemed to stand."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from drivers.readings import Evidence
from drivers.wheels.sensorhead.track import ROTOR, follow
from drivers.wheels.sensorhead.wire import SECOND

_ZERO_PULSES, _MIN_ZERO_PASSES = 13, 8  # the last of the spin: four turns, and enough to check the fit
_RING_PULSES = 2  # every result has two readings; earlier pulses may be a bouncing ball's
_MAX_SCATTER = 0.1  # pockets off a smoothly slowing rotor; more is a hand or a false pulse
_MAX_ERROR = 5  # pockets; further off, the pulse was not this ball's
_FORESIGHT_SECONDS = 2  # how long after the zero's last pass its place is still known


class Placement(NamedTuple):
    sign: int  # of the rotor: 1 clockwise
    errors: dict[str, float]  # pockets clockwise of where the offsets put each sensor
    drag: float  # the share of its speed that the rotor lost in a second


def measure(evidence: Evidence, pocket: str, pockets: Sequence[str]) -> Placement | None:
    """None unless the rotor turned evenly. Moving all six changes nothing, so the median Z counts as 0."""
    pulses = [(int(pulse[3:]) / SECOND, pulse[:2]) for pulse in evidence["pulses"].split()]
    rotor = follow([(at, int(name[1])) for at, name in pulses if name[0] == "Z"][-_ZERO_PULSES:], ROTOR)
    if rotor is None or len(rotor.passes) < _MIN_ZERO_PASSES:
        return None
    count, first, middle = len(pockets), rotor.passes[0], (rotor.start + rotor.end) / 2

    def place(sensor: str, steps: int) -> float:
        return float(steps / 3 + evidence["offsets"].get(sensor, 0) / 360) * count

    # Each pass says: a cubic in time, less its sensor's error = where that sensor should be.
    stations = sorted({seen.station for seen in rotor.passes})
    terms, places = [], []
    for at, station, travel in rotor.passes:
        terms.append([(at - middle) ** n for n in (1, 2, 3)] + [-(station == each) for each in stations])
        places.append(place(f"Z{station}", first.station + rotor.sign * (travel - first.travel)))
    fit = np.linalg.lstsq(np.array(terms), np.array(places), rcond=None)[0]
    if np.abs(np.array(terms) @ fit - places).max() > _MAX_SCATTER:
        return None
    speed, slowing, bend, *shifts = fit.tolist()
    common = median(shifts)
    errors = {f"Z{station}": shift - common for station, shift in zip(stations, shifts, strict=True)}
    for at, sensor in [pulse for pulse in pulses if pulse[1][0] == "P"][-_RING_PULSES:]:
        t = at - middle
        ball = speed * t + slowing * t**2 + bend * t**3 - common + pockets.index(pocket)
        error = (ball - place(sensor, int(sensor[1])) + count / 2) % count - count / 2
        if rotor.start <= at <= rotor.end + _FORESIGHT_SECONDS and abs(error) <= _MAX_ERROR:
            errors[sensor] = error
    return Placement(rotor.sign, errors, -2 * slowing / speed)

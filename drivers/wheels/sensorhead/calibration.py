"""Measures where the Z and P sensors really stand, from a ball that rides in a known pocket."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drivers.errors import UserError
from drivers.wheels.sensorhead.settings import CALIBRATED_SENSORS, MAX_OFFSET_DEGREES
from drivers.wheels.sensorhead.track import ROTOR, follow

MIN_PULSES = 5  # from each sensor
MAX_SCATTER = 0.1  # pockets: how far a pulse may lie from a smoothly slowing rotor
_MAX_STRAYS = 0.15  # the share of pulses that may be left out to get there
_CURVE_TERMS = 4  # the rotor's angle is a cubic in time


class CalibrationError(UserError):
    """These pulses give no offsets that can be trusted. Later ones may."""


@dataclass(frozen=True)
class Calibration:
    offsets: dict[str, float]  # degrees clockwise; the three Z sensors average zero
    scatter: float  # pockets, the worst pulse that was used


def calibrate(pulses: Sequence[tuple[float, str]], index: int, pocket_count: int) -> Calibration:
    """`pulses` are (seconds, sensor) in time order; the ball lies `index` pockets clockwise of zero."""
    _require_all([sensor for _, sensor in pulses], "too few pulses from {}")
    sensors, times, angles = _where_the_zero_would_be(pulses, index / pocket_count)
    # Each pulse says: rotor's angle at that time, less this sensor's offset = the angle expected there.
    scaled = (np.array(times) - np.mean(times)) / np.ptp(times)
    which = np.array([[sensor == name for name in CALIBRATED_SENSORS] for sensor in sensors], dtype=float)
    terms = np.hstack([np.vander(scaled, _CURVE_TERMS)[:, :-1], -which])
    expected = np.array(angles)
    used = list(range(len(sensors)))
    while True:
        _require_all([sensors[n] for n in used], "too few pulses at the rotor's pace from {}")
        solution = np.linalg.lstsq(terms[used], expected[used], rcond=None)[0]
        misses = np.abs(terms[used] @ solution - expected[used]) * pocket_count
        if misses.max() <= MAX_SCATTER:
            break
        del used[int(misses.argmax())]
        if len(used) < (1 - _MAX_STRAYS) * len(sensors):
            raise CalibrationError("the rotor does not turn evenly: push it once, then leave it alone")
    turns = solution[-len(CALIBRATED_SENSORS) :]
    degrees = ((turns - turns[:3].mean() + 0.5) % 1 - 0.5) * 360
    offsets = {name: round(float(d), 1) + 0.0 for name, d in zip(CALIBRATED_SENSORS, degrees, strict=True)}
    for name, offset in offsets.items():
        if abs(offset) > MAX_OFFSET_DEGREES:
            raise CalibrationError(
                f"{name} seems {abs(offset):.0f} degrees out, over the {MAX_OFFSET_DEGREES} allowed: "
                "check the pocket that you named, and that stations 0, 1 and 2 run clockwise"
            )
    return Calibration(offsets, float(misses.max()))


def _where_the_zero_would_be(
    pulses: Sequence[tuple[float, str]], ball_from_zero: float
) -> tuple[list[str], list[float], list[float]]:
    """Each pulse in pace, with the zero's angle in turns if its sensor were in place."""
    sensors, times, angles = [], [], []
    signs = set()
    for kind, from_zero in (("Z", 0.0), ("P", ball_from_zero)):
        track = follow([(at, int(sensor[1])) for at, sensor in pulses if sensor[0] == kind], ROTOR)
        if track is None:
            raise CalibrationError("the rotor must take between 2 and 9 seconds a turn")
        signs.add(track.sign)
        first = track.passes[0]
        for seen in track.passes:
            sensors.append(f"{kind}{seen.station}")
            times.append(seen.at)
            angles.append((first.station + track.sign * (seen.travel - first.travel)) / 3 - from_zero)
    if len(signs) > 1:
        raise CalibrationError("the Z and P sensors see opposite directions: two of them are swapped")
    return sensors, times, angles


def _require_all(sensors: Sequence[str], complaint: str) -> None:
    counts = Counter(sensors)
    lacking = [sensor for sensor in CALIBRATED_SENSORS if counts[sensor] < MIN_PULSES]
    if lacking:
        raise CalibrationError(
            complaint.format(", ".join(lacking))
            + ": keep the rotor turning with the ball in its pocket, and check those sensors"
        )

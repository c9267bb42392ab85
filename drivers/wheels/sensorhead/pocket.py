"""Which pocket the ball rides in, from when it and the rotor's zero pass the stations."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from drivers.wheels.sensorhead.track import ROTOR, Offsets, Pulse, Track, follow

MAX_OFF_CENTRE = 0.35  # pockets
_MAX_UNEVENNESS = 0.08  # between the rotor's steps; more means that a Z sensor is not where we think
_DOUBLED_SECONDS = 0.25
_MAX_STEPS_APART = 3.5  # between two readings in a row


class Sighting(NamedTuple):
    """The ball in the pocket ring, at one station."""

    at: float
    station: int
    pocket: int  # the nearest, counted clockwise from zero
    off_centre: float  # pockets, clockwise
    trusted: bool


def sight(
    ring: Sequence[Pulse], rotor: Track, zero_offsets: Offsets, ring_offsets: Offsets, pocket_count: int
) -> list[Sighting]:
    """Places each pulse that has a pass of the zero on either side of it."""
    first = rotor.passes[0]
    times = [seen.at for seen in rotor.passes]
    angles = [
        first.station + rotor.sign * (seen.travel - first.travel) + zero_offsets[seen.station]
        for seen in rotor.passes
    ]
    speeds = [(angles[n + 1] - angles[n]) / (times[n + 1] - times[n]) for n in range(len(times) - 1)]
    sightings: list[Sighting] = []
    for at, station in ring:
        step = bisect_left(times, at) - 1
        doubled = sightings and sightings[-1].station == station and at - sightings[-1].at < _DOUBLED_SECONDS
        if doubled or not 0 <= step < len(speeds):
            continue
        zero = angles[step] + speeds[step] * (at - times[step])
        place = (station + ring_offsets[station] - zero) / 3 * pocket_count
        off_centre = place - round(place)
        neighbour = speeds[step - 1] if step else speeds[min(1, len(speeds) - 1)]
        trusted = abs(off_centre) <= MAX_OFF_CENTRE and abs(speeds[step] / neighbour - 1) <= _MAX_UNEVENNESS
        sightings.append(Sighting(at, station, round(place) % pocket_count, off_centre, trusted))
    return sightings


def find_rest(sightings: Sequence[Sighting], rotor_pace: float, quiet_seconds: float) -> list[Sighting]:
    """The latest readings, if they name one pocket from all three stations for a whole turn.

    With pulses lost, a station out of place could agree with itself, so each must be heard. The stray
    pulses of a bouncing ball can agree three times by chance, so three are enough only if the ring has been
    quiet for a turn since: the ball was lifted, and went on to no other pocket.
    """
    longest_gap = _MAX_STEPS_APART * rotor_pace
    row: list[Sighting] = []
    for seen in sightings:
        if not seen.trusted:
            continue
        if row and (seen.pocket != row[-1].pocket or seen.at - row[-1].at > longest_gap):
            row = []
        row.append(seen)
    if len({seen.station for seen in row}) < 3:
        return []
    lifted = quiet_seconds > longest_gap and row[-1] is sightings[-1]
    return row if len(row) > 3 or lifted else []


def find_ride(ring: Sequence[Pulse], rotor: Track | None, ring_offsets: Offsets) -> Track | None:
    """The ball's track if it rides the rotor, whether or not its pocket can be told."""
    ride = follow(ring, ROTOR, ring_offsets)
    if ride is None or len(ride.passes) < max(3, len(ring) / 2):
        return None
    return ride if rotor is None or abs(ride.mean_pace / rotor.mean_pace - 1) < 0.2 else None

"""Which pocket the ball rides in, from when it and the rotor's zero pass the stations."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from drivers.wheels.sensorhead.rotor import DOUBLED_SECONDS, Rotor
from drivers.wheels.sensorhead.track import ROTOR, Offsets, Pulse, Track, follow

MAX_OFF_CENTRE = 0.35  # pockets
MAX_STEPS_APART = 3.5  # between two readings in a row
_CLOSE = 0.2  # pockets, across the readings of a resting ball


class Sighting(NamedTuple):
    """The ball in the pocket ring, at one station."""

    at: float
    station: int
    pocket: int  # the nearest, counted clockwise from zero
    off_centre: float  # pockets, clockwise
    trusted: bool
    travel: float = 0.0  # the rotor's, in steps
    direct: bool = False  # the zero missed no station in this step
    foreseen: bool = False  # placed by where the zero should be: its next pass has yet to come
    doubled: bool = False


def sight(ring: Sequence[Pulse], rotor: Rotor, ring_offsets: Offsets, pocket_count: int) -> list[Sighting]:
    """Places each pulse for which the rotor's position is known."""
    sightings: list[Sighting] = []
    for at, station in ring:
        zero = rotor.position(at)
        if zero is None:
            continue
        doubled = any(seen.station == station and at - seen.at < DOUBLED_SECONDS for seen in sightings[-1:])
        place = (station + ring_offsets[station] - rotor.angle(zero.travel)) / 3 * pocket_count
        pocket, off_centre = round(place) % pocket_count, place - round(place)
        trusted = (zero.sure or zero.foreseen) and abs(off_centre) <= MAX_OFF_CENTRE and not doubled
        sightings.append(
            Sighting(
                at, station, pocket, off_centre, trusted, zero.travel, zero.direct, zero.foreseen, doubled
            )
        )
    return sightings


def latest_row(sightings: Sequence[Sighting]) -> list[Sighting]:
    """The latest readings that name one pocket, if they also prove which way the rotor turns.

    Stations 0, 2, 1 look like 0, 1, 2 at twice the speed with every other pulse lost. So both the ball and
    the zero must be seen to go from one station straight to the next.
    """
    row: list[Sighting] = []
    broken: list[Sighting] = []
    for seen in sightings:
        if not seen.trusted:
            continue
        if row and (seen.pocket != row[-1].pocket or seen.travel - row[-1].travel > MAX_STEPS_APART):
            # A ball on time at the very next station shows that the one pulse between was not its own.
            resumes = (
                len(row) == 1 and broken and seen.pocket == broken[-1].pocket and _next(broken[-1], seen)
            )
            row, broken = broken if resumes else [], row
        row.append(seen)
    straight = any(_next(a, b) for a, b in pairwise(row))
    return row if straight and any(seen.direct for seen in row) else []


def _next(earlier: Sighting, later: Sighting) -> bool:
    return later.travel - earlier.travel < 1.5


def find_rest(sightings: Sequence[Sighting], ring_is_quiet: bool) -> list[Sighting]:
    """The latest readings, if they name one pocket from all three stations for a whole turn.

    With pulses lost, a station out of place could agree with itself, so each must be heard. The stray
    pulses of a bouncing ball can agree three times by chance, so three are enough only if the ring has been
    quiet for a turn since: the ball was lifted, and went on to no other pocket. Strays that agree lie
    anywhere in their pocket, so four readings that are not close together need a fifth.
    """
    placed = [seen for seen in sightings if not (seen.foreseen or seen.doubled)]
    row = latest_row(placed)
    if len({seen.station for seen in row}) < 3:
        return []
    off_centres = [seen.off_centre for seen in row]
    enough = 4 if max(off_centres) - min(off_centres) <= _CLOSE else 5
    return row if len(row) >= enough or (ring_is_quiet and row[-1] is placed[-1]) else []


def find_ride(ring: Sequence[Pulse], rotor: Track | None, ring_offsets: Offsets) -> Track | None:
    """The ball's track if it rides the rotor, whether or not its pocket can be told."""
    ride = follow(ring, ROTOR, ring_offsets)
    if ride is None or len(ride.passes) < max(3, len(ring) / 2):
        return None
    return ride if rotor is None or abs(ride.mean_pace / rotor.mean_pace - 1) < 0.2 else None

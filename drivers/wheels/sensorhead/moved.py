"""Whether the ball lay somewhere else before the pocket that it rides in now.

Two readings of one place are a ball at rest. Two strays of a bouncing ball can agree as well, and then a
good spin is refused, so the test is only as wide as the head's own errors make necessary.
"""

from collections.abc import Sequence

from drivers.wheels.sensorhead.pocket import MAX_OFF_CENTRE, Sighting
from drivers.wheels.sensorhead.rotor import Rotor
from drivers.wheels.sensorhead.track import Offsets

# From the last pass in the track: a ball is still bouncing before the first, and seldom after the second.
EARLIEST_REST_SECONDS, SETTLED_SECONDS = 1.5, 6.0
_LEAST_LEEWAY, _MOST_LEEWAY = 0.01, 0.2  # pockets, between two readings of a ball that has not moved


def was_moved(
    sightings: Sequence[Sighting],
    row: Sequence[Sighting],
    rotor: Rotor,
    ring_offsets: Offsets,
    pocket_count: int,
    dropped_at: float,
    flawless: bool,
) -> bool:
    """True if the first place where the ball was seen twice is not the row's pocket.

    This can only refuse a result, so it also heeds readings that are not good enough to give one.
    `flawless` says that the head has been losing and inventing no pulses.
    """
    settled = [seen for seen in sightings if seen.at >= dropped_at + EARLIEST_REST_SECONDS]
    arrived = next(seen.at for seen in sightings if seen.pocket == row[0].pocket)
    if flawless:  # an earlier reading of that pocket was a stray
        arrived = row[0].at
    late = arrived > dropped_at + SETTLED_SECONDS + rotor.pace_around(arrived)
    spread = max(seen.off_centre for seen in row) - min(seen.off_centre for seen in row)
    shown = _LEAST_LEEWAY + 8 * rotor.jitter() * pocket_count / 3 + 4 * spread
    leeway = max(_MOST_LEEWAY if late else min(_MOST_LEEWAY, shown), 1.5 * spread)

    def apart(a: Sighting, b: Sighting) -> float:
        pockets = b.pocket + b.off_centre - a.pocket - a.off_centre
        return abs((pockets + pocket_count / 2) % pocket_count - pocket_count / 2)

    def carried(a: Sighting, b: Sighting) -> bool:
        """By the rotor's pace alone, in case a late Z pulse has misplaced one of the two."""
        way = rotor.sign * (b.station + ring_offsets[b.station] - a.station - ring_offsets[a.station])
        steps = (b.at - a.at) / rotor.pace_around((a.at + b.at) / 2)
        return abs((steps - way + 1.5) % 3 - 1.5) * pocket_count / 3 <= leeway

    def at_rest(first: int, second: int) -> bool:
        a, b = settled[first], settled[second]
        steps = b.travel - a.travel
        if flawless and not late:  # then a resting ball is in a pocket, misses no station and gives no strays
            in_pocket = min(abs(a.off_centre), abs(b.off_centre)) <= MAX_OFF_CENTRE
            if not (in_pocket and steps < 1.5 and second == first + 1):
                return False
        return steps > 0.5 and (apart(a, b) <= leeway or carried(a, b))

    for second in range(len(settled)):
        for first in range(second):
            if at_rest(first, second):
                return min(apart(settled[first], row[-1]), apart(settled[second], row[-1])) > 0.5
    return False

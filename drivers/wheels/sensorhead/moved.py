"""Whether the ball lay somewhere else before the pocket that it rides in now.

Two readings of one place are a ball at rest. Two strays of a bouncing ball can agree as well, and then a
good spin is refused, so the test is only as wide as the head's own errors make necessary.
"""

from collections.abc import Sequence

from drivers.wheels.sensorhead.pocket import MAX_OFF_CENTRE, Sighting
from drivers.wheels.sensorhead.rotor import Rotor
from drivers.wheels.sensorhead.track import Offsets, Track

# From the last pass in the track: a ball is still bouncing before the first, and seldom after the second.
EARLIEST_REST_SECONDS, SETTLED_SECONDS = 1.5, 6.0
_LAST_STEP_SECONDS = 0.45  # a ball about to drop takes longer than this between stations
# Pockets, between two readings of a ball that has not moved.
_LEAST_LEEWAY, _NOISY_LEEWAY, _MOST_LEEWAY = 0.01, 0.04, 0.2


def was_moved(
    sightings: Sequence[Sighting],
    row: Sequence[Sighting],
    rotor: Rotor,
    ring_offsets: Offsets,
    pocket_count: int,
    run: Track,
    flawless: bool,
) -> bool:
    """True if the first place where the ball was seen twice is not the row's pocket.

    This can only refuse a result, so it also heeds readings that are not good enough to give one.
    `flawless` says that the head has been losing and inventing no pulses.
    """
    # The last pass may be a false pulse that fell in pace, so the one before it also sets the time.
    earliest = min(
        run.end + EARLIEST_REST_SECONDS, run.passes[-2].at + EARLIEST_REST_SECONDS + _LAST_STEP_SECONDS
    )
    settled = [seen for seen in sightings if seen.at >= earliest]
    on_time_until = run.end + SETTLED_SECONDS + rotor.pace_around(row[0].at)
    spread = max(seen.off_centre for seen in row) - min(seen.off_centre for seen in row)
    least = _LEAST_LEEWAY if flawless else _NOISY_LEEWAY
    shown = min(_MOST_LEEWAY, least + 8 * rotor.jitter() * pocket_count / 3 + 4 * spread)

    def comes_late(after: Sighting) -> bool:
        """True if the ball reached the row's pocket later than an untouched one does."""
        arrivals = (seen.at for seen in (row if flawless else settled) if seen.pocket == row[0].pocket)
        return next((at for at in arrivals if at >= after.at), after.at) > on_time_until

    def apart(a: Sighting, b: Sighting) -> float:
        pockets = b.pocket + b.off_centre - a.pocket - a.off_centre
        return abs((pockets + pocket_count / 2) % pocket_count - pocket_count / 2)

    def carried(a: Sighting, b: Sighting, leeway: float) -> bool:
        """By the rotor's pace alone, in case a late Z pulse has misplaced one of the two."""
        way = rotor.sign * (b.station + ring_offsets[b.station] - a.station - ring_offsets[a.station])
        steps = (b.at - a.at) / rotor.pace_around((a.at + b.at) / 2)
        return abs((steps - way + 1.5) % 3 - 1.5) * pocket_count / 3 <= leeway

    def at_rest(first: int, second: int) -> bool:
        a, b = settled[first], settled[second]
        steps, late = b.travel - a.travel, comes_late(b)
        leeway = max(_MOST_LEEWAY if late else shown, 1.5 * spread)
        if flawless and not late:  # then a resting ball is in a pocket, misses no station and gives no strays
            in_pocket = min(abs(a.off_centre), abs(b.off_centre)) <= MAX_OFF_CENTRE
            if not (in_pocket and steps < 1.5 and second == first + 1):
                return False
        return steps > 0.5 and (apart(a, b) <= leeway or carried(a, b, leeway))

    for second in range(len(settled)):
        for first in range(second):
            if at_rest(first, second):
                return min(apart(settled[first], row[-1]), apart(settled[second], row[-1])) > 0.5
    return False

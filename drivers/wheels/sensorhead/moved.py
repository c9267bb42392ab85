"""Whether the ball lay somewhere else before the pocket that it rides in now.

Two readings of one place are a ball at rest. Two strays of a bouncing ball can agree as well, and then a
good spin is refused. So a pair is put down to bouncing if a resting ball could hardly have given it, and
never because bouncing is the likelier story.
"""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from statistics import median_low, stdev

from drivers.wheels.sensorhead.flight import LAST_STEP_SECONDS
from drivers.wheels.sensorhead.pocket import MAX_OFF_CENTRE, Sighting
from drivers.wheels.sensorhead.rotor import Rotor
from drivers.wheels.sensorhead.track import Offsets, Track

# From the last pass in the track: a ball is still bouncing before the first, and seldom after the second.
EARLIEST_REST_SECONDS, SETTLED_SECONDS = 1.5, 6.0
# The least that a hand takes to get a ball into another pocket, and to lift it and drop it bouncing.
_SHIFT_SECONDS, _DROP_SECONDS = 0.2, 1.0
# Pockets between two readings of a ball that has not moved: the least usual error, and the most allowed.
_LEAST_ERROR, _LEAST_ERROR_WITH_FLAWS, _MOST_LEEWAY = 0.002, 0.015, 0.2
# The chances, on a head with flaws, that a false pulse falls among two readings and that a pass is lost.
_FALSE_PULSE, _LOST_PULSE = 0.05, 0.15
_LATE_ZERO = 0.005  # and that a Z pulse near them came late, which spoils the head's usual precision
# Too small a chance to heed. Few hands are quick enough to have the ball on time, so late balls get less.
_HARDLY, _HARDLY_IF_LATE = 0.0005, 0.00001


def was_moved(
    sightings: Sequence[Sighting],
    row: Sequence[Sighting],
    rotor: Rotor,
    ring_offsets: Offsets,
    pocket_count: int,
    run: Track,
    flawless: bool,
) -> bool:
    """True if the ball was seen twice in some other place before it came to the row's pocket.

    This can only refuse a result, so it also heeds readings that are not good enough to give one.
    `flawless` says that the head has been losing and inventing no pulses.
    """
    earliest = run.end + EARLIEST_REST_SECONDS
    if not flawless:  # the last pass may be a false pulse that fell in pace
        earliest = min(earliest, run.passes[-2].at + EARLIEST_REST_SECONDS + LAST_STEP_SECONDS)
    settled = [seen for seen in sightings if earliest <= seen.at <= row[1].at]
    on_time_until = run.end + SETTLED_SECONDS + rotor.pace_around(row[0].at)
    off_centres = [seen.off_centre for seen in row]
    ride = row[off_centres.index(median_low(off_centres))]
    widest = max(_MOST_LEEWAY, 1.5 * (max(off_centres) - min(off_centres)))
    # Between two readings, going by how evenly the zero came round and by how well the row agrees.
    least = _LEAST_ERROR if flawless else _LEAST_ERROR_WITH_FLAWS
    error = max(least, sqrt(2) * max(rotor.jitter() * pocket_count / 3, stdev(off_centres)))
    samples = len(rotor.passes) - 3

    def apart(a: Sighting, b: Sighting) -> float:
        pockets = b.pocket + b.off_centre - a.pocket - a.off_centre
        return abs((pockets + pocket_count / 2) % pocket_count - pocket_count / 2)

    def slipped(a: Sighting, b: Sighting) -> float:
        """By the rotor's pace alone, in case a late Z pulse has misplaced one of the two."""
        way = rotor.sign * (b.station + ring_offsets[b.station] - a.station - ring_offsets[a.station])
        steps = (b.at - a.at) / rotor.pace_around((a.at + b.at) / 2)
        return abs((steps - way + 1.5) % 3 - 1.5) * pocket_count / 3

    def comes_late(after: Sighting) -> bool:
        """True if the ball reached the row's pocket later than an untouched one does."""
        arrivals = (seen.at for seen in (row if flawless else sightings) if seen.pocket == row[0].pocket)
        return next((at for at in arrivals if at >= after.at), after.at) > on_time_until

    def flaws_needed(a: Sighting, b: Sighting) -> tuple[int, int]:
        """The false and lost pulses that it takes for a ball to have rested from one to the other."""
        false = sum(
            a.at < seen.at < b.at + (_DROP_SECONDS if apart(seen, ride) > 0.5 else _SHIFT_SECONDS)
            for seen in settled
            if not seen.doubled and apart(seen, b) > 0.5
        )
        on_a_fret = min(abs(a.off_centre), abs(b.off_centre)) > MAX_OFF_CENTRE
        too_soon = a.at < run.end + EARLIEST_REST_SECONDS
        return false + on_a_fret + too_soon, round(b.travel - a.travel) - 1

    def at_rest(a: Sighting, b: Sighting) -> bool:
        gap = min(apart(a, b), slipped(a, b))
        if b.travel - a.travel <= 0.5 or gap > widest:
            return False
        false, lost = flaws_needed(a, b)
        chance = _FALSE_PULSE**false * _LOST_PULSE**lost
        if comes_late(a):
            return chance > _HARDLY_IF_LATE
        so_far_apart = _chance_beyond(gap / error, samples)
        if flawless:
            return false + lost == 0 and so_far_apart > _HARDLY
        return chance * (so_far_apart + _LATE_ZERO) > _HARDLY

    def is_ride(seen: Sighting) -> bool:
        """True also if only a late Z pulse sets it apart from a reading of the ride next to it."""
        return any(
            abs(seen.travel - other.travel) < 1.5 and slipped(seen, other) <= _MOST_LEEWAY for other in riding
        )

    def is_elsewhere(a: Sighting, b: Sighting) -> bool:
        """A late Z pulse can draw one of the two towards the ride, but the ride's own echo is no reading."""
        near, far = sorted((apart(a, ride), apart(b, ride)))
        return near > 0.5 or (far > 0.5 and not (a.doubled or b.doubled))

    # A pair in the row's own pocket settles nothing: it may be two strays, with the true rest after them.
    riding = [seen for seen in sightings if apart(seen, ride) <= _MOST_LEEWAY]
    others = [seen for seen in settled if not is_ride(seen)]
    return any(is_elsewhere(a, b) and at_rest(a, b) for a, b in combinations(others, 2))


def _chance_beyond(errors: float, samples: int) -> float:
    """A bound on the tails of Student's t, since the usual error is itself known from a few samples."""
    return float((1 + errors**2 / max(1, samples)) ** (-samples / 2))

"""Reader 1, frozen: it judges the records that it wrote, and never a live spin.

It explains away pulses that do not fit, so a hand on the wheel can make it name a wrong pocket. Do not
mend it, or those records would no longer verify.
"""

from bisect import bisect_left
from collections.abc import Sequence

from drivers.readings import Landed, Lost, Reading
from drivers.wheels.sensorhead.flight import rotor_during
from drivers.wheels.sensorhead.pocket import Sighting, find_ride
from drivers.wheels.sensorhead.spin import SpinReader
from drivers.wheels.sensorhead.track import Offsets, Pulse, Track

_MAX_OFF_CENTRE = 0.35
_MAX_UNEVENNESS = 0.08
_DOUBLED_SECONDS = 0.25
_MAX_STEPS_APART = 3.5


class FirstReader(SpinReader):
    version = 1

    def _look_for_rest(self, run: Track, kind: str) -> list[Reading]:
        ring = self._ring_after(run)
        if kind != "Z" or len({station for _, station in ring}) < 3:
            return []
        self._rotor = rotor = self._follow_rotor(run)
        # With more pulses in hand, the rotor must still tell the story that the flight was judged on.
        if rotor is None or rotor_during(run, rotor) != self._turning:
            return []
        sightings = self._sight(ring)
        rest = _find_rest(sightings, rotor.mean_pace, quiet_seconds=rotor.end - ring[-1][0])
        if not rest or self._was_taken(rest[0].pocket, run):
            return []
        self.over = True
        self._note_sightings(sightings)
        return [Landed(self._pockets[rest[0].pocket], self._evidence())]

    def _was_taken(self, index: int, run: Track) -> bool:
        """True if something rode in this pocket while the ball was still in the track."""
        during = [pulse for pulse in self._pulses["P"] if run.start < pulse[0] <= run.end]
        return (
            len(during) > 1 and sum(seen.trusted and seen.pocket == index for seen in self._sight(during)) > 1
        )

    def _no_rest(self, run: Track) -> list[Reading]:
        self._rotor = self._follow_rotor(run)
        ring = self._ring_after(run)
        self._note_sightings(self._sight(ring))
        ride = find_ride(ring, self._rotor, self._ring_offsets)
        return [Lost("unreadable" if ride else "ball_lost", self._evidence() | {"given_up": True})]

    def _sight(self, ring: Sequence[Pulse]) -> list[Sighting]:
        if self._rotor is None:
            return []
        return _sight(ring, self._rotor, self._zero_offsets, self._ring_offsets, len(self._pockets))


def _sight(
    ring: Sequence[Pulse], rotor: Track, zero_offsets: Offsets, ring_offsets: Offsets, pocket_count: int
) -> list[Sighting]:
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
        trusted = abs(off_centre) <= _MAX_OFF_CENTRE and abs(speeds[step] / neighbour - 1) <= _MAX_UNEVENNESS
        sightings.append(Sighting(at, station, round(place) % pocket_count, off_centre, trusted))
    return sightings


def _find_rest(sightings: Sequence[Sighting], rotor_pace: float, quiet_seconds: float) -> list[Sighting]:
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

"""Today's reader: the pocket in which the ball first came to rest, or none."""

from collections.abc import Mapping, Sequence
from math import inf

from drivers.readings import Dropped, Landed, LikelyPocket, Lost, Reading
from drivers.wheels.sensorhead import diagnosis
from drivers.wheels.sensorhead.flight import SURE_PASSES, find_run
from drivers.wheels.sensorhead.moved import EARLIEST_REST_SECONDS, SETTLED_SECONDS, was_moved
from drivers.wheels.sensorhead.pocket import (
    MAX_OFF_CENTRE,
    MAX_STEPS_APART,
    Sighting,
    find_rest,
    find_ride,
    latest_row,
    sight,
)
from drivers.wheels.sensorhead.rotor import Rotor, timetables
from drivers.wheels.sensorhead.spin import RIM_QUIET_SECONDS, Launch, SpinReader
from drivers.wheels.sensorhead.track import ROTOR, Pulse, Track, follow
from drivers.wheels.sensorhead.wire import SECOND

_PULSES_TO_PLACE = 15  # five turns show where a sensor stands
_LATEST_PASSES = 7  # enough to tell a pass from a false pulse
_RING = ("P0", "P1", "P2")


class Reader(SpinReader):
    version = 3

    def __init__(self, pockets: Sequence[str], offsets: Mapping[str, float], launch: Launch) -> None:
        super().__init__(pockets, offsets, launch)
        self._timetables: list[Rotor] = []
        self._likely: int | None = None
        self._not_first: str | None = None
        self._drop_due = float(launch.known_at + 1)

    @property
    def seems_at_rest(self) -> bool:
        return self._likely is not None

    def advance(self, clock: int) -> list[Reading]:
        if clock >= self._drop_due and not self.over and self._has_dropped(clock):
            self._drop_due = inf
            return [Dropped(), *super().advance(clock)]
        return super().advance(clock)

    def _has_dropped(self, clock: int) -> bool:
        """Timed from the last pass, so that a false pulse or a hand on the rim cannot put it off."""
        latest = self._pulses["R"][-_LATEST_PASSES:]
        run = find_run(latest)
        self._drop_due = self._origin + ((run.end if run else latest[-1][0]) + RIM_QUIET_SECONDS) * SECOND
        return clock >= self._drop_due

    def cut_short(self) -> list[Reading]:
        """Ends a record that stops where an earlier reader was content. Too few readings are no doubt."""
        rotor = self._steady_rotor()
        if self.run and rotor:
            sightings = self._sight(self._ring_after(self.run), rotor)
            # The readings that would have made up for one spoilt by noise were never recorded.
            usable = [
                seen._replace(trusted=True, direct=True)
                for seen in sightings
                if abs(seen.off_centre) <= MAX_OFF_CENTRE
            ]
            placed = [seen for seen in usable if not (seen.doubled or seen.foreseen)]
            if row := latest_row(sightings) or latest_row(placed):
                return self._land(self.run, rotor, sightings, row) or self.give_up()
        return self.give_up()

    def _look_for_rest(self, run: Track, kind: str) -> list[Reading]:
        if kind == "Z":
            self._take_zero(run)
        if kind == "R" or not self._timetables:
            return []
        ring, rotor = self._ring_after(run), self._steady_rotor()
        if rotor is None:  # no pocket will come of it, so wait only to learn whether there is a ball
            since = min(each.misfits[0][0] for each in self._timetables)
            rides = len({station for at, station in ring if at > max(since, run.end + SETTLED_SECONDS)}) == 3
            return self._no_rest(run, given_up=False) if rides else []
        if len(ring) < 2 or (kind == "P" and self._likely is not None):
            return []
        sightings = self._sight(ring, rotor)
        quiet = rotor.passes[-1].at - ring[-1][0] > MAX_STEPS_APART * rotor.pace_around(ring[-1][0])
        if kind == "Z" and (rest := find_rest(sightings, quiet)):
            return self._land(run, rotor, sightings, rest)
        return self._guess(run, rotor, sightings)

    def _take_zero(self, run: Track) -> None:
        for rotor in self._timetables:
            rotor.pulse(*self._pulses["Z"][-1])
        if self._timetables:
            return
        flight = self._rotor if self._turning else self._follow_rotor(run)
        if flight and len(flight.passes) >= SURE_PASSES:
            self._timetables = timetables(flight, run.end, self._pulses["Z"], self._zero_offsets)

    def _steady_rotor(self) -> Rotor | None:
        """None once a hand has been on it."""
        steady = [rotor for rotor in self._timetables if not rotor.handled]
        return max(steady, key=lambda rotor: len(rotor.passes), default=None)

    def _land(
        self, run: Track, rotor: Rotor, sightings: list[Sighting], rest: list[Sighting]
    ) -> list[Reading]:
        if self._was_taken(rest[0].pocket, run, rotor):
            return []
        self.over, self._rotor = True, rotor.track
        self._note_sightings(sightings)
        if doubt := self._why_not_first(run, rotor, sightings, rest):
            self._summary["doubt"] = doubt
            return [Lost("unreadable", self._evidence())]
        self.ride = follow(
            [seen[:2] for seen in sightings if seen.at >= rest[0].at], ROTOR, self._ring_offsets
        )
        return [Landed(self._pockets[rest[0].pocket], self._evidence())]

    def _guess(self, run: Track, rotor: Rotor, sightings: list[Sighting]) -> list[Reading]:
        row = latest_row(sightings)
        if not row or row[0].pocket == self._likely or rotor.misfits or self._not_first:
            return []
        if len(row) == 2 and row != sightings[-2:]:  # among other pulses, two may be a bouncing ball's
            return []
        self._not_first = self._why_not_first(run, rotor, sightings, row)
        if self._not_first or self._was_taken(row[0].pocket, run, rotor):
            return []
        self._likely = row[0].pocket
        self._note_sightings(sightings)
        return [LikelyPocket(self._pockets[self._likely], self._evidence())]

    def _why_not_first(
        self, run: Track, rotor: Rotor, sightings: list[Sighting], row: list[Sighting]
    ) -> str | None:
        """The reason to doubt that the row's pocket is where the ball first came to rest, if any."""
        if self._was_moved(run, rotor, sightings, row):
            return "ball_moved"
        seen_there = [seen.at for seen in sightings if seen.trusted and seen.pocket == row[0].pocket]
        for since, until in self._dropouts:
            could_rest = until / SECOND > run.end + EARLIEST_REST_SECONDS
            if could_rest and sum(at <= since / SECOND for at in seen_there) < 2:
                return "line_dropped"  # the lost lines may have shown it in another pocket
        return None

    def _was_moved(self, run: Track, rotor: Rotor, sightings: list[Sighting], row: list[Sighting]) -> bool:
        flawless = not (
            self._launch.noisy_rim or self._flaws_in("R", run) or self._flaws_in("Z", rotor.track)
        )
        return was_moved(sightings, row, rotor, self._ring_offsets, len(self._pockets), run, flawless)

    def _was_taken(self, index: int, run: Track, rotor: Rotor) -> bool:
        """True if something rode in this pocket while the ball was still in the track."""
        during = [pulse for pulse in self._pulses["P"] if run.start < pulse[0] <= run.end]
        return sum(seen.trusted and seen.pocket == index for seen in self._sight(during, rotor)) > 1

    def _no_rest(self, run: Track, given_up: bool = True) -> list[Reading]:
        self.over = True
        ring, rotor = self._ring_after(run), self._steady_rotor()
        now = (self._clock - self._origin) / SECOND
        if rotor:
            self._rotor = rotor.track
            self._note_sightings(self._sight(ring, rotor))
        if self.stiffness():
            self._summary["doubt"] = "stiff_bearing"
        elif self._timetables and (rotor is None or len(rotor.misfits) > 1 or rotor.overdue(now)):
            self._summary["doubt"] = "rotor_handled"
        elif self._not_first:
            self._summary["doubt"] = self._not_first
        late = {kind: [p for p in self._pulses[kind] if p[0] > run.end + SETTLED_SECONDS] for kind in "ZP"}
        ring_silent = len(late["Z"]) >= 6 and len(late["P"]) < len(late["Z"]) / 5
        since_drop = [seen for seen in self._rotor.passes if seen.at > run.end] if self._rotor else []
        turning = Track(self._rotor.sign, since_drop) if self._rotor and len(since_drop) > 1 else None
        self.ride = find_ride(ring, turning, self._ring_offsets)
        keeps_up = (
            len(late["P"]) > 1 and 0.5 < len(late["P"]) / max(1, len(late["Z"])) < 1.5
        )  # however slowly
        # A rotor that did not bring the pockets round evenly cannot show that they are empty.
        there = self.ride or keeps_up or ("doubt" in self._summary and not ring_silent)
        suspects = self._suspects(run, late["P"], ring_silent)
        evidence = self._evidence() | ({"given_up": True} if given_up else {})
        return [Lost("unreadable" if there else "ball_lost", evidence, suspects)]

    def _suspects(self, run: Track, late_ring: list[Pulse], ring_silent: bool) -> tuple[str, ...]:
        zero = [pulse for pulse in self._pulses["Z"] if pulse[0] >= run.start]
        if ring_silent:
            return _RING
        if late_ring and not zero:
            return ("Z0", "Z1", "Z2")
        doubt = self._summary.get("doubt")
        strays = 0.0 if doubt else 0.25  # a rotor that is rocked to and fro passes one station most
        if silent := diagnosis.silent("Z", zero, strays) + diagnosis.silent("P", late_ring, strays):
            return tuple(silent)
        # A Z sensor far out of place upsets the timetable as a hand does, but it does so in every turn.
        suspects = diagnosis.misplaced(
            "Z", follow(zero[:_PULSES_TO_PLACE], ROTOR, self._zero_offsets), self._zero_offsets
        )
        if suspects:
            self._summary.pop("doubt", None)
        elif not doubt and self.ride and len(self.ride.passes) >= 9:
            suspects = diagnosis.misplaced("P", self.ride, self._ring_offsets) or list(_RING)
        self.stations_disagree = bool(suspects)
        return tuple(suspects)

    def _sight(self, ring: Sequence[Pulse], rotor: Rotor) -> list[Sighting]:
        return sight(ring, rotor, self._ring_offsets, len(self._pockets))


class SecondReader(Reader):
    """Reader 2, for the records that it wrote. It took a patchy flight for a bad one."""

    version = 2

"""One spin, from its launch to its end, read from its pulses and the head's clock alone.

What it reports depends on the pulses, on the dropouts of the line and on how far the clock has run,
never on which heartbeats arrived. So its evidence, read again, gives the same readings.

Every reader follows the flight with this code, `flight` and `track`. Stored records depend on what they
do, so a change in behaviour needs a new reader's number, with the old behaviour kept for the old ones.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any, ClassVar, Literal

from drivers.readings import Direction, Evidence, Flight, Lap, Lost, Reading
from drivers.wheels.sensorhead.diagnosis import Tally, count_passes, dead_beside_one, stiffness
from drivers.wheels.sensorhead.flight import (
    SURE_PASSES,
    count_rotations,
    find_run,
    is_second_throw,
    lap_seconds,
    rotor_during,
)
from drivers.wheels.sensorhead.patchy import (
    may_be_in_track,
    rotor_across_gaps,
    rotor_is_patchy,
    run_is_patchy,
)
from drivers.wheels.sensorhead.pocket import Sighting
from drivers.wheels.sensorhead.track import ROTOR, Offsets, Pulse, Track, follow
from drivers.wheels.sensorhead.wire import SECOND

MAX_PULSES = {"R": 300, "Z": 120, "P": 120}  # over twice a long spin's; more is a chattering sensor
MAX_DROPOUTS = 20  # in a spin; later ones lengthen the last
RIM_QUIET_SECONDS = 1.5  # longer than the slowest step of a ball that is still in the track
LANDING_SECONDS = 30.0  # from the last pass in the track
_MINDS_GAPS = 3  # the first reader to allow for a flight that was only partly seen
_DOUBLED_SECONDS = 0.1
_RUN_OVER_STEPS = 4.8  # three passes in a row may be missed while the ball slows
_RUN_OVER_SECONDS = 4.0
_ROTOR_SECONDS = 13.0  # from the launch: by then the slowest rotor has passed three stations


@dataclass(frozen=True, slots=True)
class Launch:
    origin: int  # the clock at the spin's first pulse
    known_at: int  # and when it proved to be a launch
    noisy_rim: bool  # the rim sensors have been giving false pulses


class SpinReader(ABC):
    """Reads the flight. Each reader finds the pocket in its own way."""

    version: ClassVar[int]

    def __init__(self, pockets: Sequence[str], offsets: Mapping[str, float], launch: Launch) -> None:
        self.over = False
        self.run: Track | None = None  # set once the run is over
        self.ride: Track | None = None  # set at the end, if the ball was seen riding the rotor
        self.stations_disagree = False  # set at the end, if a sensor seems out of place
        self.next_throw: list[tuple[int, str]] = []  # its pulses, if another ball cut this spin short
        self._pockets = pockets
        self._offsets = offsets
        self._zero_offsets, self._ring_offsets = _in_steps(offsets, "Z"), _in_steps(offsets, "P")
        self._origin = self._clock = launch.origin
        self._launch = launch
        self._raw: list[tuple[int, str]] = []
        self._pulses: dict[str, list[Pulse]] = {"R": [], "Z": [], "P": []}
        self._dropouts: list[list[int]] = []  # from and to, in microseconds from the origin
        self._due = inf  # nothing can be decided before this without another pulse
        self._run_judged_at = 0.0
        self._rim_passes = 0
        self._run_so_far: Track | None = None  # kept until the next rim pulse, since the search is dear
        self._pause_ends = 0  # the index of the rim pulse that ended the last silence
        self._rotor: Track | None = None
        self._turning: Direction | None = None
        self._summary: dict[str, Any] = {}

    @property
    def seconds_since_run(self) -> float:
        return (self._clock - self._origin) / SECOND - self.run.end if self.run else 0.0

    def advance(self, clock: int) -> list[Reading]:
        """Lets the head's clock run to `clock`."""
        if clock > self._clock:
            self._clock = clock
        now = (self._clock - self._origin) / SECOND
        if now < self._due or self.over:
            return []
        readings = [] if self.run else self._end_run(now)
        if self.run and not self.over and now >= self._due:
            readings += self.give_up()
        return readings

    def pulse(self, clock: int, sensor: str) -> list[Reading]:
        """Takes a pulse, once the clock has been advanced to it."""
        kind, station = sensor[0], int(sensor[1])
        at = (clock - self._origin) / SECOND
        pulses = self._pulses[kind]
        if self.over or at < self._run_judged_at or (pulses and at < pulses[-1][0]):
            return []
        pulses.append((at, station))
        self._raw.append((clock, sensor))
        if len(pulses) >= MAX_PULSES[kind]:
            self._summary["chattering"] = kind
            self.over = True
            busiest = Counter(station for _, station in pulses).most_common(1)[0][0]
            return [Lost("unreadable", self._evidence(), (f"{kind}{busiest}",))]
        if self.run:
            return self._look_for_rest(self.run, kind)
        if kind != "P" and self._pulses["R"]:  # the run has grown, or the rotor may be known now
            last_pass = max(self._pulses["R"][-1][0], (self._launch.known_at - self._origin) / SECOND)
            self._due = last_pass + RIM_QUIET_SECONDS
        return self._pass_in_track() if kind == "R" else []

    def dropout(self, since: int, until: int) -> None:
        """The lines between these two moments of the head's clock were lost."""
        if len(self._dropouts) == MAX_DROPOUTS:
            since = self._origin + self._dropouts.pop()[0]
        self._dropouts.append([since - self._origin, until - self._origin])

    def give_up(self) -> list[Reading]:
        """Ends the spin without a pocket: its time is up, or another ball is in the track."""
        self.over = True
        return (
            self._no_rest(self.run)
            if self.run
            else [Lost("ball_lost", self._evidence() | {"given_up": True})]
        )

    @abstractmethod
    def _look_for_rest(self, run: Track, kind: str) -> list[Reading]:
        """Called when the run is over, and after each later pulse, with its kind."""

    @abstractmethod
    def _no_rest(self, run: Track) -> list[Reading]:
        """Says why no pocket was found."""

    def tally(self) -> Tally:
        """How each sensor did in this spin, so far as the ball's and the rotor's tracks show it."""
        tally: Tally = Counter()
        if not (run := self.run):
            return tally
        for kind, track in (("R", run), ("Z", self._rotor), ("P", self.ride)):
            pulses = self._pulses[kind]
            if track:
                tally += count_passes(kind, track) | self._flaws_in(kind, track)
                tally.update(
                    (f"{kind}{station}", "doubled")
                    for (earlier, left), (at, station) in pairwise(pulses)
                    if station == left and at - earlier < _DOUBLED_SECONDS and track.start < at <= track.end
                )
            else:
                tally += dead_beside_one(kind, [pulse for pulse in pulses if pulse[0] > run.end])
        # The ring is empty while the ball is in the track.
        tally.update(
            (f"P{station}", "false") for at, station in self._pulses["P"] if run.start < at <= run.end
        )
        return tally

    def _flaws_in(self, kind: str, track: Track | None) -> Counter[tuple[str, str]]:
        if track is None:
            return Counter()
        flaws = Counter((f"{kind}{station}", "missed") for station in track.missed_stations())
        used = {seen[:2] for seen in track.passes}
        start, end = track.start, track.end
        for pulse in self._pulses[kind]:
            if pulse not in used and start <= pulse[0] <= end:
                flaws[f"{kind}{pulse[1]}", "false"] += 1
        return flaws

    def false_rim_pulses(self) -> int:
        """The rim pulses during the run that were neither a pass nor its double."""
        if self.run is None:
            return 0
        passes = self.run.passes
        ignored = set(self._pulses["R"]) - {seen[:2] for seen in passes}
        return sum(
            not any(seen.station == station and abs(seen.at - at) < _DOUBLED_SECONDS for seen in passes)
            for at, station in ignored
            if at <= passes[-1].at
        )

    def stiffness(self) -> float:
        return stiffness(self._rotor) if self._rotor else 0.0

    def gave_pulse(self, sensor: str) -> bool:
        return any(station == int(sensor[1]) for _, station in self._pulses[sensor[0]])

    def _pass_in_track(self) -> list[Reading]:
        self._run_so_far = None
        rim = self._pulses["R"]
        if len(rim) > 1 and rim[-1][0] - rim[-2][0] >= RIM_QUIET_SECONDS:
            self._pause_ends = len(rim) - 1
        just_resumed = self._pause_ends and SURE_PASSES <= len(rim) - self._pause_ends <= 2 * SURE_PASSES
        if just_resumed and is_second_throw(rim, self._pause_ends):
            return self._make_way()
        if len(rim) == 1 or rim[-1][1] == rim[-2][1]:
            return []
        self._rim_passes += 1
        return [] if self._rim_passes % 3 else [Lap(self._rim_passes // 3)]

    def _make_way(self) -> list[Reading]:
        """The ball was thrown again before its first run could be called over."""
        rim = self._pulses["R"]
        thrown = self._origin + round(rim[self._pause_ends][0] * SECOND)
        self.next_throw = [pulse for pulse in self._raw if pulse[0] >= thrown]
        del rim[self._pause_ends :]
        run = find_run(rim)
        flight = [self._report_run(run, self._follow_rotor(run))] if run else []
        return [*flight, *self.give_up()]

    def _end_run(self, now: float) -> list[Reading]:
        run = self._run_so_far = self._run_so_far or find_run(self._pulses["R"])
        if run is None:
            return self.give_up()
        quiet = min(_RUN_OVER_STEPS * max(run.paces()[-3:]), _RUN_OVER_SECONDS)
        if self.version >= _MINDS_GAPS and may_be_in_track(run):
            quiet = _RUN_OVER_SECONDS
        self._due = max(self._due, run.end + quiet)
        if now < self._due:
            return []
        rotor = self._follow_rotor(run)
        if rotor is None or len(rotor.passes) < SURE_PASSES + bool(rotor.missed_stations()):
            self._due = max(self._due, run.start + _ROTOR_SECONDS)
        if now < self._due:
            return []
        return [self._report_run(run, rotor), *self._look_for_rest(run, "Z")]

    def _report_run(self, run: Track, rotor: Track | None) -> Flight:
        self.run, self._rotor, self._turning = run, rotor, rotor_during(run, rotor)
        self._run_judged_at, self._due = self._due, run.end + LANDING_SECONDS
        patchy: Literal["ball", "rotor"] | None = None
        if self.version >= _MINDS_GAPS:
            self._turning = self._turning or rotor_across_gaps(run, rotor)
            rim = [(clock - self._origin) / SECOND for clock, sensor in self._raw if sensor[0] == "R"]
            line_was_cut = any(since / SECOND < run.end + RIM_QUIET_SECONDS for since, _ in self._dropouts)
            if line_was_cut or run_is_patchy(run, rim, self._launch.noisy_rim):
                patchy = "ball"
            elif rotor_is_patchy(run, rotor, self._turning, self._pulses["Z"]):
                patchy = "rotor"
        rotations = count_rotations(run, self._launch.noisy_rim)
        self._summary |= {
            "rotations": rotations,
            "passes": len(run.passes),
            "missed_passes": run.steps + 1 - len(run.passes),
            "ignored_pulses": len(self._pulses["R"]) - len(run.passes),
            "ball": run.direction,
            "rotor": self._turning,
            "lap_seconds": lap_seconds(run),
            "rotor_turn_seconds": round(3 * rotor.mean_pace, 2) if rotor and self._turning else None,
            **({"patchy": patchy} if patchy else {}),
        }
        return Flight(rotations, run.direction, self._turning, self._evidence(), patchy)

    def _follow_rotor(self, run: Track) -> Track | None:
        start = run.start  # before that, the croupier may have been reversing it
        return follow([pulse for pulse in self._pulses["Z"] if pulse[0] >= start], ROTOR, self._zero_offsets)

    def _ring_after(self, run: Track) -> list[Pulse]:
        end = run.end
        return [pulse for pulse in self._pulses["P"] if pulse[0] > end]

    def _note_sightings(self, sightings: Sequence[Sighting]) -> None:
        self._summary["pocket_readings"] = [
            f"P{seen.station}: {self._pockets[seen.pocket]} ({seen.off_centre:+.2f})"
            + ("" if seen.trusted else " not used")
            for seen in sightings[-12:]
        ]

    def _evidence(self) -> Evidence:
        return {
            "driver": "sensorhead",
            **({"reader": self.version} if self.version > 1 else {}),
            **self._summary,
            "offsets": dict(self._offsets),
            "pulses": " ".join([f"{sensor}@{clock - self._origin}" for clock, sensor in self._raw]),
            **({"dropouts": [*self._dropouts]} if self._dropouts else {}),
            "launched": self._launch.known_at - self._origin,
            "noisy_rim": self._launch.noisy_rim,
            "until": self._clock - self._origin,
        }


def _in_steps(degrees: Mapping[str, float], kind: str) -> Offsets:
    first, second, third = (degrees.get(kind + station, 0.0) / 120 for station in "012")
    return first, second, third

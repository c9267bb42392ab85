"""The rotor after the ball has dropped, held to the timetable that it kept during the flight.

Nothing is trusted from a Z pulse that does not fit. Only a rotor that goes on to keep the old timetable
shows that the pulse was false, since a hand leaves it early, late or turning the other way.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import exp, log, sqrt
from statistics import median
from typing import NamedTuple

from drivers.wheels.sensorhead.track import Offsets, Pass, Pulse, Track

DOUBLED_SECONDS = 0.25
_ON_TIME = 0.1  # steps early or late, for a pass to be the one that was due
_EVEN = 0.08  # likewise, for the ball to be placed by it
_LEEWAY_PER_MISSED_PASS = 0.03
_MAX_STEPS = 6  # five passes in a row may be missed
_MAX_MISFITS = 3  # with no clean step among them; one more is a hand
_MAX_SLOWING = 0.25
_MAX_BEND = 0.4  # slowing times steps squared: past this, the way between two passes is guesswork
_OUTLIER = 5  # times the median error
_TIMETABLES = 3  # one of the flight's last passes may itself be false, so each of them starts one


class Position(NamedTuple):
    travel: float  # of the zero, in steps
    sure: bool  # a pass on time on either side, and no other pulse between them
    direct: bool  # and no pass missed between them
    foreseen: bool = False  # the pass after it has yet to come


class _Step(NamedTuple):
    """How the rotor came to a pass."""

    slowing: float
    sure: bool


class Rotor:
    """A pace is the seconds of a step, and slowing is the log of one pace over the one before."""

    def __init__(self, so_far: Track, offsets: Offsets) -> None:
        self.sign = so_far.sign
        self.passes: list[Pass] = []
        self.misfits: list[Pulse] = []  # since the last clean step
        self._offsets = offsets
        self._times: list[float] = []
        self._travels: list[float] = []  # with the sensors' offsets
        self._paces: list[float] = []
        self._steps: list[_Step] = []
        self._pace = self._slowing = 0.0  # expected of the next step
        self._last_due = 0.0
        for seen in so_far.passes:
            self._add(seen, sure=True)
        self._look_ahead()

    @property
    def handled(self) -> bool:
        return len(self.misfits) > _MAX_MISFITS

    @property
    def track(self) -> Track:
        return Track(self.sign, self.passes)

    def overdue(self, now: float) -> bool:
        """True if a whole turn has gone by with no pass."""
        return now > self._due(3.5)

    def pulse(self, at: float, station: int) -> None:
        if self.handled:
            return
        last = self.passes[-1]
        if station == last.station and at - last.at < DOUBLED_SECONDS:
            if self._last_due and abs(at - self._last_due) < abs(last.at - self._last_due):
                self._retime(at)
        elif not self._take(at, station) and not (
            self.misfits and self.misfits[-1][1] == station and at - self.misfits[-1][0] < DOUBLED_SECONDS
        ):
            self.misfits.append((at, station))

    def position(self, at: float) -> Position | None:
        after = bisect_left(self._times, at)
        if after == 0:
            return None
        start, travel = self._times[after - 1], self._travels[after - 1]
        if after == len(self._times):
            share = (at - start) / self._pace
            if share > 1 + _ON_TIME or self.misfits:
                return None
            return Position(travel + _bent(share, self._slowing), False, True, foreseen=True)
        step, steps = self._steps[after], self._travels[after] - travel
        share = (at - start) / (self._times[after] - start)
        return Position(travel + steps * _bent(share, step.slowing * steps), step.sure, self._single(after))

    def angle(self, travel: float) -> float:
        """Where the zero is, in steps clockwise from station 0."""
        first = self.passes[0]
        return first.station + self.sign * (travel - first.travel)

    def pace_around(self, at: float) -> float:
        """Over a turn either side, so that one late pulse hardly counts."""
        after = bisect_left(self._times, at)
        first, last = max(0, after - 3), min(len(self._times) - 1, after + 2)
        return (self._times[last] - self._times[first]) / (self._travels[last] - self._travels[first])

    def jitter(self) -> float:
        """The standard deviation of a pass's time, in steps. A pulse that is far out counts only in part."""
        changes = [log(later / earlier) for earlier, later in pairwise(self._paces)]
        usual = median(changes)
        errors = [abs(change - usual) for change in changes]
        most = _OUTLIER * median(errors)
        # Each change holds the errors of three passes, the middle one twice over: 1 + 4 + 1.
        return sqrt(sum(min(error, most) ** 2 for error in errors) / max(1, len(errors) - 1) / 6)

    def _single(self, index: int) -> bool:
        return self.passes[index].travel - self.passes[index - 1].travel == 1

    def _take(self, at: float, station: int) -> bool:
        last = self.passes[-1]
        shift = self.sign * (self._offsets[station] - self._offsets[last.station])
        for steps in range(self.sign * (station - last.station) % 3 or 3, _MAX_STEPS + 1, 3):
            due = self._due(steps + shift)
            error = abs(at - due) / self._pace - _LEEWAY_PER_MISSED_PASS * (steps - 1)
            bend = self._slowing * steps * steps
            if error <= _ON_TIME + 1.5 * min(bend, _MAX_BEND) and at > last.at:
                clean = not self.misfits or self.misfits[-1][0] < last.at
                sure = clean and error <= _EVEN + bend / 2 and bend <= _MAX_BEND
                self._add(Pass(at, station, last.travel + steps), sure)
                self._last_due = due
                self._look_ahead()
                if clean and steps == 1:
                    self.misfits.clear()
                return True
        return False

    def _due(self, steps: float) -> float:
        return self._times[-1] + steps * self._pace * exp(self._slowing * (steps - 1) / 2)

    def _add(self, seen: Pass, sure: bool) -> None:
        travel = seen.travel + self.sign * self._offsets[seen.station]
        if self.passes:
            self._paces.append((seen.at - self._times[-1]) / (travel - self._travels[-1]))
        self.passes.append(seen)
        self._times.append(seen.at)
        self._travels.append(travel)
        self._steps.append(_Step(self._slowing, sure))

    def _retime(self, at: float) -> None:
        """Of two pulses close together, the later one was the pass."""
        seen, step = self.passes.pop(), self._steps.pop()
        del self._times[-1], self._travels[-1], self._paces[-1]
        self._add(seen._replace(at=at), step.sure)
        self._look_ahead()

    def _look_ahead(self) -> None:
        """Steps a turn apart are compared, so a sensor a little out of place is not taken for slowing."""
        paces, travels, times = self._paces, self._travels, self._times
        lag = min(3, len(paces) - 1)
        rates = sorted(
            2
            * log(paces[n] / paces[n - lag])
            / (travels[n + 1] + travels[n] - travels[n - lag + 1] - travels[n - lag])
            for n in range(max(lag, len(paces) - 5), len(paces))
        )
        self._slowing = min(max(rates[len(rates) // 4], 0.0), _MAX_SLOWING)  # a low one: a brake is no trend
        back = min(3, len(paces))
        steps = travels[-1] - travels[-1 - back]
        self._pace = (times[-1] - times[-1 - back]) / steps * exp(self._slowing * (steps + 1) / 2)


def timetables(flight: Track, dropped_at: float, zero: Sequence[Pulse], offsets: Offsets) -> list[Rotor]:
    """The rotor as followed from each of its last passes before the drop. `flight` has three or more."""
    count = max(3, sum(seen.at <= dropped_at for seen in flight.passes))
    rotors = []
    for end in range(max(3, count - _TIMETABLES + 1), count + 1):
        rotor = Rotor(Track(flight.sign, flight.passes[:end]), offsets)
        for at, station in zero:
            if at > flight.passes[end - 1].at:
                rotor.pulse(at, station)
        rotors.append(rotor)
    return rotors


def _bent(share: float, slowing: float) -> float:
    """The share of the way that a slowing rotor has gone in this share of the time."""
    return share + slowing * share * (1 - share) / 2

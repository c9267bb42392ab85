"""The health of each sensor and of the bearing. Figures span many spins and are rounded, so time no ball."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from statistics import median

from drivers.health import FAILING_BELOW, Advice, DeviceHealth, SensorHealth
from drivers.wheels.sensorhead.diagnosis import Tally
from drivers.wheels.sensorhead.placement import Placement
from drivers.wheels.sensorhead.wire import SENSORS

# The shipped alerts repeat these two.
OUT_OF_PLACE = 0.25  # pockets
DRAGGING = 0.006  # of the rotor's speed, lost in a second; a good bearing takes 0.002 to 0.003

SPINS_KEPT = 20
_FEWEST_PASSES = 70  # a share of fewer would make much of one flaw
_DEAD_PASSES = 3  # missed in a row, by a sensor that caught none in those spins
_ERRORS_KEPT, _FEWEST_ERRORS = 7, 4  # for each sensor and direction
_LATE_FROM, _LATE_TO = 0.15, 0.5  # pockets: from what an off-centre ball explains, to the wrong pocket


class HeadHealth:
    def __init__(self) -> None:
        self._spins: deque[Tally] = deque(maxlen=SPINS_KEPT)
        self._unanswered: Counter[str] = Counter()  # passes due since the last spin in which it caught one
        self._errors: dict[tuple[str, int], deque[float]] = defaultdict(lambda: deque(maxlen=_ERRORS_KEPT))
        self._drags: deque[float] = deque(maxlen=2 * _ERRORS_KEPT)

    def add_tally(self, spin: Tally) -> None:
        if not self._spins or any(sensor[0] == "R" for sensor, _ in spin):  # else it is a ride between spins
            self._spins.append(Counter())
        self._spins[-1].update(spin)
        for sensor in SENSORS:
            due = spin[sensor, "due"]
            self._unanswered[sensor] = 0 if spin[sensor, "missed"] < due else self._unanswered[sensor] + due

    def add_placement(self, spin: Placement) -> None:
        self._drags.append(spin.drag)
        for sensor, error in spin.errors.items():
            self._errors[sensor, spin.sign].append(error)

    def report(self) -> DeviceHealth:
        total: Tally = Counter()
        for spin in self._spins:
            total.update(spin)
        drag = max(0.0, round(median(self._drags), 3)) if len(self._drags) >= _FEWEST_ERRORS else None
        sensors = [self._sensor(sensor, total) for sensor in SENSORS]
        return DeviceHealth(sensors=sensors, drag=drag, advice=list(_advise(sensors, drag)))

    def _sensor(self, sensor: str, total: Tally) -> SensorHealth:
        due = max(total[sensor, "due"], _FEWEST_PASSES)
        turns = max(due, total[sensor.replace("P", "Z"), "due"])  # a P sensor is watched for the whole spin
        drift, lag = self._drift_and_lag(sensor)
        flaws = {
            "missed": 1 if self._unanswered[sensor] >= _DEAD_PASSES else total[sensor, "missed"] / due,
            "false": min(1, max(0, total[sensor, "false"] - total[sensor, "doubled"]) / turns),
            "late": min(1, max(0, lag - _LATE_FROM) / (_LATE_TO - _LATE_FROM)),
        }
        health = round((1 - flaws["missed"]) * (1 - flaws["false"]) * (1 - flaws["late"]), 2)
        flaw = max(flaws, key=flaws.__getitem__) if health < FAILING_BELOW else None
        return SensorHealth(sensor=sensor, health=health, flaw=flaw, drift=drift)

    def _drift_and_lag(self, sensor: str) -> tuple[float | None, float]:
        """A sensor that has moved errs the same way in both directions, and a slow one opposite ways."""
        errors = (self._errors[sensor, sign] for sign in (1, -1))
        usual = [median(each) for each in errors if len(each) >= _FEWEST_ERRORS]
        if not usual:
            return None, 0
        return round((usual[0] + usual[-1]) * 10) / 20, (usual[0] - usual[-1]) / 2


_FLAWS = {
    "missed": ("misses passes", "Clean it, and check its aim and its lead."),
    "false": ("gives false pulses", "Clean it, and look for glare and vibration."),
    "late": ("gives its pulses late", "Clean it, or replace it and calibrate."),
}


def _advise(sensors: list[SensorHealth], drag: float | None) -> Iterator[Advice]:
    for each in sensors:
        name, drift = each["sensor"], each["drift"] or 0
        if each["flaw"]:
            problem, remedy = _FLAWS[each["flaw"]]
            yield Advice(part=name, problem=f"{problem} (health {each['health']:.2f})", remedy=remedy)
        elif abs(drift) >= OUT_OF_PLACE:
            problem = (
                f"is {abs(drift):.2f} pocket {'clockwise' if drift > 0 else 'anticlockwise'} of its place"
            )
            yield Advice(part=name, problem=problem, remedy="Tighten it, and run `tableside calibrate`.")
    if drag and drag >= DRAGGING:
        problem = f"takes {drag:.1%} of the rotor's speed a second"
        yield Advice(part="bearing", problem=problem, remedy="Have it serviced.")

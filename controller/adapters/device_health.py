"""Follows the health of the sensor head or the shoe, since the service started."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from controller.core.events import Configured, Event, RoundOpened
from controller.games.cards.health import ShoeHealth
from controller.games.roulette.events import GoodFlight, NoSpinCalled, SpinResult
from controller.runtime.settings import TableConfig
from drivers.health import DeviceHealth
from drivers.readings import Evidence
from drivers.wheels.sensorhead.diagnosis import Tally
from drivers.wheels.sensorhead.health import HeadHealth
from drivers.wheels.sensorhead.placement import measure


class DeviceMonitor:
    """Keeps the health figures, for any thread and for Prometheus. `tally` gives the head's totals."""

    def __init__(self, config: TableConfig, tally: Callable[[], Tally]) -> None:
        self._tally, self._game = tally, config.game
        self._rules = config.game.read_rules(config.stored_rules)
        self._head = HeadHealth() if config.device.driver == "sensorhead" else None
        self._shoe = ShoeHealth() if config.game.device == "shoe" else None
        self._tallied: Tally = Counter()
        self._evidence: Evidence | None = None  # of the ball that waits for its result
        self._lock = threading.Lock()

    def take(self, event: Event) -> None:
        with self._lock:
            if self._shoe:
                self._shoe.take(event)
            if self._head:
                self._take_tally(self._head)
                self._take_spin(self._head, event)

    def _take_tally(self, head: HeadHealth) -> None:
        totals = self._tally()
        if spin := totals - self._tallied:
            head.add_tally(spin)
        self._tallied = totals

    def _take_spin(self, head: HeadHealth, event: Event) -> None:
        match event:
            case Configured():
                self._rules = self._game.read_rules(event.rules)
            case RoundOpened() | NoSpinCalled():
                self._evidence = None
            case GoodFlight():
                self._evidence = event.evidence
            case SpinResult() if evidence := event.evidence or self._evidence:
                if placement := measure(evidence, event.result["pocket"], self._rules.settings.pockets):
                    head.add_placement(placement)

    def latest(self) -> DeviceHealth:
        with self._lock:
            if self._head:
                self._take_tally(self._head)  # a test spin at a closed table makes no event
                return self._head.report()
            return self._shoe.report() if self._shoe else DeviceHealth(sensors=[], drag=None, advice=[])

    def collect(self) -> Iterator[Metric]:
        latest = self.latest()
        health = GaugeMetricFamily(
            "tableside_sensor_health", "From 1, sound, to 0, dead. A shoe is `shoe`.", labels=["sensor"]
        )
        drift = GaugeMetricFamily(
            "tableside_sensor_drift_pockets",
            "How far clockwise of its place a Z or P sensor stands. 0 until it is known.",
            labels=["sensor"],
        )
        for each in latest["sensors"]:
            health.add_metric([each["sensor"]], each["health"])
            if each["sensor"][0] in "ZP":
                drift.add_metric([each["sensor"]], each["drift"] or 0)
        yield health
        if self._head:
            yield drift
            meaning = "The share of its speed that the rotor loses in a second. 0 until it is known."
            yield GaugeMetricFamily("tableside_bearing_drag_ratio", meaning, latest["drag"] or 0)

"""The device's metrics, held back so that no rate of scraping can time a ball or a rotor.

Every pulse is a frame, so live counters would be a stopwatch on the wheel. They move when a round ends, and
twice a minute while there is none. The table loop takes the copies; a scrape reads only those.
"""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from controller.table.device import Device
from controller.table.state import TableState
from drivers.wheels.sensorhead.wire import SENSORS

IDLE_REFRESH_SECONDS = 30
SILENT_FROM_SECONDS = 2  # longer than any heartbeat, so a live wheel always reads 0
SEEN_STEP = 10  # exact counts would tell which station the zero passed last


class DeviceMetrics:
    def __init__(self, device: Device, driver: str, now: float) -> None:
        self._device = device
        self._sensors = SENSORS if driver == "sensorhead" else ()
        self._counts = device.counts()
        self._counted_at = self._heard_at = now
        self._rounds_ended: int | None = None
        self._silent_seconds = 0

    def observe(self, state: TableState, now: float) -> None:
        """On the table loop, at least once a second."""
        device, is_shoe = self._device, self._device.name == "shoe"
        frames_before = self._counts[0]
        rounds_ended = state.round - state.in_round
        idle_and_due = not state.in_round and now >= self._counted_at + IDLE_REFRESH_SECONDS
        if is_shoe or idle_and_due or rounds_ended != self._rounds_ended:
            self._counts, self._counted_at, self._rounds_ended = device.counts(), now, rounds_ended
        if device.last_heard is not None:
            self._heard_at = device.last_heard
        elif is_shoe and self._counts[0] != frames_before:
            self._heard_at = now
        silent = int(now - self._heard_at)
        self._silent_seconds = silent if silent >= SILENT_FROM_SECONDS else 0

    def collect(self) -> Iterator[Metric]:
        frame_counts, pulse_counts = self._counts
        yield CounterMetricFamily(
            "tableside_link_connections", "Times that the port was opened.", self._device.connections
        )
        yield GaugeMetricFamily(
            "tableside_device_silent_seconds", "Time since the device was last heard.", self._silent_seconds
        )
        frames = CounterMetricFamily("tableside_frames", "Messages from the device.", labels=["status"])
        for status in ("ok", "corrupt", "lost", "unknown"):
            frames.add_metric([status], frame_counts[status])
        yield frames
        if self._sensors:
            pulses = CounterMetricFamily("tableside_pulses", "Sensor pulses.", labels=["sensor", "status"])
            for sensor in self._sensors:
                for status, step in (("seen", SEEN_STEP), ("missed", 1), ("false", 1)):
                    pulses.add_metric([sensor, status], pulse_counts[sensor, status] // step * step)
            yield pulses

"""From a sensor's last byte to the event, at a quiet table."""

from collections.abc import Iterator
from statistics import median, quantiles

from tests.benchmarks import floors, measures
from tests.benchmarks.rows import Folders, Row, against, timed

SAMPLES = 1000


def _p99(times: list[float]) -> float:
    return quantiles(times, n=100)[-1]


def rows(folder: Folders) -> Iterator[Row]:
    relay = floors.bare_relay_seconds(folder(), SAMPLES, measures.PAUSE_SECONDS)
    times = measures.result_latency(folder(), SAMPLES)
    for name, pick in (("median", median), ("p99", _p99)):
        yield timed(f"B: bare pty, commit and socket, {name}", pick(relay))
        yield against(f"Last sensor byte to `result`, {name}", pick(times), pick(relay), "B", 3)

"""The bridge's /metrics."""

import asyncio
import logging
import socket
import time
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Summary

from controller.adapters.metrics.server import MetricsServer
from controller.bridge.money.store import BridgeStore
from controller.runtime.throttle import Throttle

log = logging.getLogger(__name__)

PREFIX = "tableside_bridge"
SCRAPE_SECONDS = 10
QUIET_SECONDS = 60  # between warnings that the bridge is busy
CALLS = ("balance", "debit", "credit", "rollback")


class Metrics:
    def __init__(self, store: BridgeStore) -> None:
        self._registry = CollectorRegistry()
        self._gauges: list[tuple[Gauge, Callable[[], float]]] = []
        calls = Counter(
            f"{PREFIX}_wallet_calls", "Calls to the wallet.", ["call", "answer"], registry=self._registry
        )
        self._calls = {
            (call, answer): calls.labels(call, answer)
            for call in CALLS
            for answer in ("ok", "refused", "none")
        }
        meaning = "The time that calls to the wallet took, without the wait for their turn."
        self._call_seconds = Summary(f"{PREFIX}_wallet_call_seconds", meaning, registry=self._registry)
        meaning = "Calls that were given up unsent, because too many were waiting for the wallet."
        busy = Counter(f"{PREFIX}_busy", meaning, ["call"], registry=self._registry)
        self._busy = {call: busy.labels(call) for call in ("balance", "debit")}
        self._busy_warnings = Throttle(QUIET_SECONDS)

        def ask(query: str) -> Callable[[], float]:
            return lambda: float(store.read(query)[0][0])

        def oldest_due() -> float:
            (since,) = store.read("SELECT min(since) FROM payments WHERE state = 'due'")[0]
            return max(0.0, time.time() - since) if since else 0.0

        count = "SELECT count(*) FROM payments WHERE state = "
        self.gauge("payments_waiting", "Payments that wait for a person.", ask(f"{count} 'waiting'"))
        self.gauge("payments_due", "Payments that the wallet has not yet answered.", ask(f"{count} 'due'"))
        self.gauge("oldest_due_seconds", "The age of the oldest unanswered payment.", oldest_due)

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        self._gauges.append((Gauge(f"{PREFIX}_{name}", meaning, registry=self._registry), read))

    def count_call(self, call: str, answer: str, seconds: float) -> None:
        self._calls[call, answer].inc()
        self._call_seconds.observe(seconds)

    def count_busy(self, call: str) -> None:
        self._busy[call].inc()
        if self._busy_warnings.is_due():
            log.warning(
                "The bridge is busy: a %s was not sent, because too many calls are waiting for the wallet. "
                "If the wallet can take more, raise wallet.calls_at_once.",
                call,
            )

    def server(self, listening: socket.socket) -> MetricsServer:
        loop = asyncio.get_running_loop()

        async def read_gauges() -> None:  # on the loop, which owns the store
            for gauge, read in self._gauges:
                gauge.set(read())

        def before_scrape() -> None:
            asyncio.run_coroutine_threadsafe(read_gauges(), loop).result(SCRAPE_SECONDS)

        return MetricsServer(listening, self._registry, None, before_scrape)

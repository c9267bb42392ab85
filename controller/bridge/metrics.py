"""The bridge's /metrics."""

import asyncio
import socket
import time
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge

from controller.adapters.metrics.server import MetricsServer
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.client import PeerStatus
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.wallet import WalletRefusal

PREFIX = "tableside_bridge"
SCRAPE_SECONDS = 10
CALLS = ("balance", "debit", "credit", "rollback")


class Metrics:
    def __init__(self, store: BridgeStore) -> None:
        self._registry = CollectorRegistry()
        self._gauges: list[tuple[Gauge, Callable[[], float]]] = []
        self._wallet = PeerStatus("The wallet")
        self._calls = Counter(
            f"{PREFIX}_wallet_calls", "Calls to the wallet.", ["call", "answer"], registry=self._registry
        )
        for call in CALLS:
            for answer in ("ok", "refused", "none"):
                self._calls.labels(call, answer)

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

    def count_call(self, call: str, trouble: NoAnswer | WalletRefusal | None) -> None:
        if isinstance(trouble, NoAnswer):
            self._wallet.missed(trouble)
        else:
            self._wallet.heard()
        answer = "ok" if trouble is None else "refused" if isinstance(trouble, WalletRefusal) else "none"
        self._calls.labels(call, answer).inc()

    def server(self, listening: socket.socket) -> MetricsServer:
        loop = asyncio.get_running_loop()

        async def read_gauges() -> None:  # on the loop, which owns the store
            for gauge, read in self._gauges:
                gauge.set(read())

        def before_scrape() -> None:
            asyncio.run_coroutine_threadsafe(read_gauges(), loop).result(SCRAPE_SECONDS)

        return MetricsServer(listening, self._registry, None, before_scrape)

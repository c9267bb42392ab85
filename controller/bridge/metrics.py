"""The bridge's /metrics."""

import time
from collections.abc import Callable

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge
from prometheus_client.exposition import choose_encoder

from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.client import PeerStatus
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.wallet import WalletRefusal

PREFIX = "tableside_bridge"
CALLS = ("balance", "debit", "credit", "rollback")


class Metrics:
    def __init__(self, store: BridgeStore) -> None:
        self._registry = CollectorRegistry()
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
        self.gauge("oldest_due_seconds", "The age of the oldest of those.", oldest_due)

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"{PREFIX}_{name}", meaning, registry=self._registry).set_function(read)

    def count_call(self, call: str, trouble: NoAnswer | WalletRefusal | None) -> None:
        if isinstance(trouble, NoAnswer):
            self._wallet.missed(trouble)
        else:
            self._wallet.heard()
        answer = "ok" if trouble is None else "refused" if isinstance(trouble, WalletRefusal) else "none"
        self._calls.labels(call, answer).inc()

    def app(self) -> web.Application:
        async def scrape(request: web.Request) -> web.Response:
            encode, content_type = choose_encoder(request.headers.get("Accept", ""))
            return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})

        app = web.Application()
        app.router.add_get("/metrics", scrape)
        return app

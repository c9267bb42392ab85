"""A part of the service that works on a thread of its own."""

import threading
from abc import ABC, abstractmethod

STOP_SECONDS = 5


class Worker(ABC):
    """`run` waits for `woken` or `stopping`, and returns soon after `stopping` is set."""

    def __init__(self, name: str) -> None:
        self.woken, self.stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self.run, name=name, daemon=True)

    @abstractmethod
    def run(self) -> None: ...

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Gives up after a few seconds, since the thread may be waiting for a disk that hangs."""
        self.stopping.set()
        self.woken.set()
        if self._thread.is_alive():
            self._thread.join(STOP_SECONDS)

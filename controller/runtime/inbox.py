"""The bounded queue between other threads and the table loop."""

import threading
from collections import deque

from controller.core.refusal import Refusal
from controller.runtime.engine import Request

MAX_WAITING = 2048
MAX_WEIGHT_A_STEP = 1000  # one full batch of bets, so that the device never waits behind more


def stopping() -> Refusal:
    return Refusal(
        "stopping", "The controller is stopping. Send the same request again once it is back.", 503
    )


class Inbox:
    def __init__(self) -> None:
        self._waiting: deque[Request] = deque()
        self._woken = threading.Event()
        self._closed = False
        self._closing = threading.Lock()  # so that nothing slips in behind `close`

    def __len__(self) -> int:
        return len(self._waiting)

    def submit(self, request: Request) -> None:
        with self._closing:
            if self._closed:
                request.resolve(stopping())
            elif len(self._waiting) >= MAX_WAITING:
                message = f"{MAX_WAITING} requests are already waiting. Send this one again shortly."
                request.resolve(Refusal("busy", message, 503))
            else:
                self._waiting.append(request)
        self.wake()

    def close(self) -> None:
        """Refuses all that waits and all that comes later, once the table loop will take no more."""
        with self._closing:
            self._closed = True
        while self._waiting:
            self._waiting.popleft().resolve(stopping())

    def wake(self) -> None:
        if not self._woken.is_set():  # which is quicker to ask than to do
            self._woken.set()

    def wait(self, seconds: float) -> None:
        if not self._waiting:
            self._woken.wait(seconds)
        self._woken.clear()

    def take(self) -> list[Request]:
        """The next group to commit together."""
        requests, weight = [], 0
        while self._waiting and weight < MAX_WEIGHT_A_STEP:
            requests.append(self._waiting.popleft())
            weight += requests[-1].command.weight
        return requests

"""The bounded queue between the API's thread and the table loop."""

import threading
from collections import deque
from concurrent.futures import Future

from controller.service.engine import Request
from controller.table.events import Refusal, Reply

MAX_WAITING = 2048
MAX_WEIGHT_A_STEP = 1000  # one full batch of bets, so that the device never waits behind more


def stopping() -> Refusal:
    return Refusal(
        "stopping", "The controller is stopping. Send the same request again once it is back.", 503
    )


class Inbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Request, int]] = deque()
        self._woken = threading.Event()
        self._closed = False
        self._closing = threading.Lock()  # so that nothing slips in behind `close`

    def __len__(self) -> int:
        return len(self._waiting)

    def submit(self, request: Request, weight: int = 10) -> Future[Reply]:
        if len(self._waiting) >= MAX_WAITING:
            raise Refusal(
                "busy", f"{MAX_WAITING} requests are already waiting. Send this one again shortly.", 503
            )
        with self._closing:
            if self._closed:
                raise stopping()
            self._waiting.append((request, weight))
        self.wake()
        return request.answer

    def close(self) -> None:
        """Refuses all that waits and all that comes later, once the table loop will take no more."""
        with self._closing:
            self._closed = True
        while self._waiting:
            for request in self.take():
                request.answer.set_exception(stopping())

    def wake(self) -> None:
        self._woken.set()

    def wait(self, seconds: float) -> None:
        if not self._waiting:
            self._woken.wait(seconds)
        self._woken.clear()

    def take(self) -> list[Request]:
        """The next group to commit together, without those whose clients have given up."""
        requests, weight = [], 0
        while self._waiting and weight < MAX_WEIGHT_A_STEP:
            request, own_weight = self._waiting.popleft()
            weight += own_weight
            if request.answer.set_running_or_notify_cancel():
                requests.append(request)
        return requests

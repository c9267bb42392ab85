"""`asyncio.timeout` for thousands of tasks that all get the same time. They share one timer."""

import asyncio
import math
import time
from functools import cached_property
from itertools import takewhile
from typing import Any


class Deadlines:
    """A task that stays in its `with` block for too long gets TimeoutError there."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due: dict[Any, float] = {}  # by task, soonest first
        self._watching = False

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()  # which is a system call, so it is made once

    def __enter__(self) -> None:
        self._due[asyncio.current_task(self._loop)] = time.monotonic() + self._seconds
        if not self._watching:
            self._look_again()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        task: Any = asyncio.current_task(self._loop)
        if self._due.pop(task, None) is None and not task.uncancel() and kind is asyncio.CancelledError:
            raise TimeoutError

    def expire(self, until: float = math.inf) -> None:
        for task in list(takewhile(lambda task: self._due[task] <= until, self._due)):
            del self._due[task]
            task.cancel()

    def _look_again(self) -> None:
        self.expire(time.monotonic())
        self._watching = bool(self._due)
        if self._watching:
            soonest = next(iter(self._due.values()))
            self._loop.call_later(soonest - time.monotonic() + 0.01, self._look_again)

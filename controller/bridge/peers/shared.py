"""Lets questions that are waiting at the same moment share one request."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

REQUESTS_AT_ONCE = 4  # so that one request which hangs does not stop the rest
MAX_QUESTIONS = 250  # in one request
MAX_BYTES = 250_000  # of those questions, unless one alone is larger

Answer = TypeVar("Answer")


class SharedRequests(Generic[Answer]):
    """A question joins only a request that has yet to be sent, so its answer is never older than it is."""

    def __init__(self, send: Callable[[list[bytes]], Awaitable[Sequence[Answer]]]) -> None:
        """`send` answers the questions in order. If it raises, every one of them gets that error."""
        self._send = send
        self._waiting: deque[tuple[bytes, asyncio.Future[Answer]]] = deque()
        self._senders: set[asyncio.Task[None]] = set()

    def ask(self, question: bytes = b"") -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        if len(self._waiting) == 1:  # otherwise a sender is about to come for those that wait
            self._add_sender()
        return answer

    def _add_sender(self) -> None:
        if len(self._senders) < REQUESTS_AT_ONCE:
            self._senders.add(asyncio.create_task(self._send_all()))

    async def _send_all(self) -> None:
        while taken := self._take():
            if self._waiting:
                self._add_sender()
            try:
                answers = await self._send([question for question, _ in taken])
                for (_, waiter), answer in zip(taken, answers, strict=True):
                    if not waiter.done():
                        waiter.set_result(answer)
            except Exception as error:
                for _, waiter in taken:
                    if not waiter.done():
                        waiter.set_exception(error)
        self._senders -= {asyncio.current_task()}

    def _take(self) -> list[tuple[bytes, asyncio.Future[Answer]]]:
        taken: list[tuple[bytes, asyncio.Future[Answer]]] = []
        size = 0
        while self._waiting and len(taken) < MAX_QUESTIONS:
            size += len(self._waiting[0][0])
            if taken and size > MAX_BYTES:
                break
            if not (first := self._waiting.popleft())[1].cancelled():
                taken.append(first)
        return taken

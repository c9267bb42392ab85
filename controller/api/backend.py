"""What the routes have to work with: the table loop, the journal and the event stream."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated

import fastapi
from fastapi.responses import JSONResponse
from pydantic_core import to_json

from controller.api.stream import EventHub
from controller.bias.monitor import WheelMonitor
from controller.journal.reader import JournalReader, reading
from controller.service.engine import Request
from controller.service.loop import TableLoop
from controller.table.commands import Command
from controller.table.events import Actor, Refusal, Reply
from controller.table.table import AnyTable

ANSWER_SECONDS = 30


class Json(JSONResponse):
    def render(self, content: object) -> bytes:
        return to_json(content)


@dataclass(frozen=True)
class Backend:
    loop: TableLoop
    hub: EventHub
    wheel: WheelMonitor | None

    async def command(self, command: Command, by: Actor, weight: int = 10) -> Reply:
        """Returns once what it changed is on disk."""
        return await self._wait(Request(lambda table: command.run(table, by), by), weight)

    async def ask(self, question: Callable[[AnyTable], Reply]) -> Reply:
        return await self._wait(Request(question), weight=10)

    def journal(self) -> AbstractContextManager[JournalReader]:
        """For routes that run on a worker thread, where a long read delays nobody."""
        return reading(self.loop.config.journal_path)

    async def _wait(self, request: Request, weight: int) -> Reply:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await asyncio.wrap_future(self.loop.inbox.submit(request, weight))
        except TimeoutError:
            message = "The table did not answer in time. Send the same request again to learn its fate."
            raise Refusal("no_answer", message, 503) from None


async def _backend(request: fastapi.Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Back = Annotated[Backend, fastapi.Depends(_backend)]

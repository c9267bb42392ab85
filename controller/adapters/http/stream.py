"""One subscriber's stream of server-sent events."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from controller.adapters.http.deadlines import Deadlines
from controller.adapters.http.hub import EventHub, Subscriber
from controller.core.refusal import Refusal
from controller.journal.records import JournalError


class EventStream(Response):
    """Ends when its subscriber hangs up, is no longer `known`, or has taken nothing until its deadline."""

    def __init__(
        self, hub: EventHub, subscriber: Subscriber, known: Callable[[], bool], unread: Deadlines
    ) -> None:
        super().__init__(
            media_type="text/event-stream", headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        )
        del self.headers["content-length"]
        self._hub, self._subscriber, self._known, self._unread = hub, subscriber, known, unread

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sending = asyncio.create_task(self._send_frames(send))
        listening = asyncio.create_task(_until_disconnected(receive))
        listening.add_done_callback(lambda _: sending.cancel())
        try:
            with suppress(asyncio.CancelledError):
                await sending
        finally:
            listening.cancel()

    async def _send_frames(self, send: Send) -> None:
        hub, subscriber, loop = self._hub, self._subscriber, asyncio.get_running_loop()
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        # Whatever ends it, the subscriber loses nothing if it connects again.
        with suppress(TimeoutError, Refusal, JournalError), hub.subscription(subscriber):
            await send({"type": "http.response.body", "body": b"retry: 1000\n\n", "more_body": True})
            while True:
                body = await hub.read(subscriber) or b":\n\n"
                if not self._known():  # only now, since reading may have waited for the disk
                    break
                with self._unread:
                    await send({"type": "http.response.body", "body": body, "more_body": True})
                if hub.has_ended_for(subscriber):
                    break
                if not subscriber.woken:
                    subscriber.sleep = loop.create_future()
                    await subscriber.sleep
            await send({"type": "http.response.body", "body": b""})


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass

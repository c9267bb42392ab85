"""A TCP relay on loopback that loses and delays the requests that it is told to."""

import asyncio
import contextlib
import threading


class LossyLink:
    """`fate(request)` is given the start of each request, and returns None or what happens to it:

    - "lost_request" or "lost_reply": the connection closes, before or after the server has it.
    - "held": the connection closes, and the server gets the request only at `release`.
    """

    def __init__(self, held_stake_outcome=lambda request: None):
        self.held_stake_outcome = held_stake_outcome
        self._held = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def to(self, table):
        """Returns the link's own address."""
        self._target = table.config.api.listen
        self._server = self._run(asyncio.start_server(self._serve, "127.0.0.1", 0))
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def release(self):
        """Returns the server's replies."""
        held, self._held = self._held, []
        return [self._run(self._deliver(request)) for request in held]

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _close(self):
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _deliver(self, request):
        with contextlib.suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection(*self._target)
            with contextlib.closing(writer):
                writer.write(request)
                return await _message(reader)

    async def _serve(self, reader, writer):
        ended = contextlib.suppress(OSError, EOFError, asyncio.CancelledError)
        with ended, contextlib.closing(writer):
            back, onward = await asyncio.open_connection(*self._target)
            replies = asyncio.create_task(_copy(back, writer))
            with contextlib.closing(onward):
                while (request := await _message(reader)) and not (
                    held_stake_outcome := self.held_stake_outcome(request)
                ):
                    onward.write(request)
                if held_stake_outcome == "lost_reply":
                    await self._deliver(request)
                elif held_stake_outcome == "held":
                    self._held.append(request)
            await replies


async def _message(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    length = head.lower().partition(b"content-length:")[2].partition(b"\r")[0]
    return head + await reader.readexactly(int(length or 0))


async def _copy(reader, writer):
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while chunk := await reader.read(65536):
            writer.write(chunk)

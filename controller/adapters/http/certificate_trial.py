"""Serves with a certificate and its key for an instant, as a program of its own.

The server's TLS library takes fewer kinds of key than Python's, and ends the whole process at one that it
cannot take. So it tries each pair here first.
"""

import asyncio
import os
import sys
from pathlib import Path

from granian.constants import Interfaces
from granian.server.embed import Server

TURNS_TO_START = 10  # of the event loop. The server reads its key in the second


async def until_started(serving: "asyncio.Task[None]") -> None:
    for _ in range(TURNS_TO_START):
        await asyncio.sleep(0)
    if serving.done():
        serving.result()


async def _try(cert: Path, key: Path) -> None:
    server = Server(None, port=0, interface=Interfaces.ASGINL, ssl_cert=cert, ssl_key=key, log_enabled=False)
    await until_started(asyncio.create_task(server.serve()))
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(_try(Path(sys.argv[1]), Path(sys.argv[2])))

"""Serves the API and the screens with Granian, in a process of their own, until the table stops."""

import asyncio
import gc
import logging
import os
import resource
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import uvloop
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from granian.constants import HTTPModes, Interfaces, SSLProtocols
from granian.http import HTTP1Settings
from granian.server.embed import Server
from granian.utils.proxies import wrap_asgi_with_proxy_headers
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from controller.adapters.http import limits, money_routes, openapi, round_routes, table_routes
from controller.adapters.http.access import Tokens
from controller.adapters.http.api import Api
from controller.adapters.http.errors import BoundedRequests, handle_errors
from controller.adapters.http.listener import Listener
from controller.adapters.http.settings import Access, ApiSection, User
from controller.adapters.http.short_cuts import ShortCuts
from controller.journal.reader import open_reader
from controller.runtime.channel import RemoteTable
from controller.runtime.settings import Address, TableConfig
from drivers.errors import ConfigError

log = logging.getLogger(__name__)

STOP_SECONDS = 2


def serve(
    pipe: Connection,
    reloads: Connection,
    config: TableConfig,
    section: ApiSection,
    users: Sequence[User],
    screens: Sequence[BaseRoute],
    is_synchronous: bool,
) -> None:
    table, connections = RemoteTable(pipe, config), _room_for_connections()
    api = Api(table, Tokens(users, open_reader(config.journal_path)), connections, is_synchronous)
    app = make_app(api, section, screens)
    gc.freeze()
    gc.set_threshold(100_000)  # or the requests of a crowd would be walked while they wait
    uvloop.run(_run(api, lambda section: _server(app, section, connections), section, reloads))


def add_routes(api: Api) -> None:
    for part in (money_routes, table_routes, round_routes):
        part.add_routes(api)


def make_app(api: Api, section: ApiSection, screens: Sequence[BaseRoute]) -> ASGIApp:
    add_routes(api)
    app = FastAPIOffline(
        routes=[*api.router.routes, *screens],
        title="tableside",
        version=table_routes.VERSION,
        description=openapi.DESCRIPTION,
        servers=[{"url": "."}],
        redoc_url=None,
        redirect_slashes=False,  # behind a proxy's prefix, the redirect would lead nowhere
    )
    handle_errors(app, api.router.routes)
    openapi.describe(app, api.shapes)
    served: ASGIApp = BoundedRequests(ShortCuts(openapi.RelativeDocs(app), api))
    if section.allowed_origins:
        served = CORSMiddleware(
            served,
            allow_origins=section.allowed_origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["Authorization", "Last-Event-ID", "Cache-Control"],
            expose_headers=["Retry-After"],
        )
    if section.trusted_proxies:
        served = wrap_asgi_with_proxy_headers(served, section.trusted_proxies)  # type: ignore[no-untyped-call,unused-ignore]
    return served


def _server(app: ASGIApp, section: ApiSection, connections: int) -> Server:
    host, port = section.listen
    return Server(
        app,
        address="127.0.0.1" if host == "localhost" else host,
        port=port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        websockets=False,
        backlog=4096,
        backpressure=connections,  # further ones wait in the backlog
        http1_settings=HTTP1Settings(
            header_read_timeout=int(limits.IDLE_SECONDS * 1000), max_buffer_size=limits.MAX_BUFFER_BYTES
        ),
        ssl_cert=section.tls_cert,
        ssl_key=section.tls_key,
        ssl_protocol_min=SSLProtocols.tls12,
        log_enabled=False,
    )


async def _run(
    api: Api, new_server: Callable[[ApiSection], Server], section: ApiSection, reloads: Connection
) -> None:
    table, listener = api.table, Listener(new_server, section)
    while not (listener.died.done() or _accepts(section.listen.from_this_host)):
        await asyncio.sleep(0.002)
    if listener.died.done():
        table.start(f"api.listen: cannot serve on {section.listen}: {listener.died.result()}")
        return
    table.start()
    _follow_reloads(reloads, listener, api.tokens)
    ends: list[asyncio.Future[Any]] = [listener.died, asyncio.create_task(table.stopped.wait())]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    if not (table.killed or listener.died.done()):
        api.refuse_arriving_bodies()
        listener.stop()
        await asyncio.wait(listener.serving, timeout=STOP_SECONDS)
    os._exit(0)  # the server's own threads would wait for its slowest client


def _follow_reloads(reloads: Connection, listener: Listener, tokens: Tokens) -> None:
    """Answers each with None once it is in force, or with why it is not."""
    loop = asyncio.get_running_loop()

    async def take(access: Access) -> str | None:
        try:
            if access.tls_digest:
                await listener.renew(access.section, access.tls_digest)
        except ConfigError as error:
            return str(error)
        tokens.take_users(access.users)
        return None

    def follow() -> None:
        with suppress(EOFError, OSError):
            while True:
                reloads.send(asyncio.run_coroutine_threadsafe(take(reloads.recv()), loop).result())

    threading.Thread(target=follow, name="reloads", daemon=True).start()


def _accepts(address: Address) -> bool:
    with suppress(OSError), socket.create_connection(address, timeout=1):
        return True
    return False


def _room_for_connections() -> int:
    """Raises the limit on open files as far as is needed and allowed. Under systemd, LimitNOFILE sets it."""
    wanted = limits.MAX_CONNECTIONS + limits.OWN_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(wanted, hard)), hard))
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    room = min(limits.MAX_CONNECTIONS, max(files - limits.OWN_FILES, files // 2))
    if room < limits.MAX_CONNECTIONS // 2:
        log.warning(
            "A limit of %d open files leaves room for %d connections. For more, raise LimitNOFILE.",
            files,
            room,
        )
    return room

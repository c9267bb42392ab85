"""Serves the API and the screens, in a process of their own, until the table stops."""

import os
from collections.abc import Sequence
from multiprocessing.connection import Connection

from aiohttp import web

from controller.adapters.http.access import Tokens
from controller.adapters.http.api import Api, Video
from controller.adapters.http.listener import Listener, run_for_crowds
from controller.adapters.http.openapi import documentation_pages
from controller.adapters.http.routes import TABLE_ROUTES
from controller.adapters.http.routing import make_app
from controller.adapters.http.settings import Access, ApiSection, User, tls_context
from controller.journal.reader import open_reader
from controller.runtime.channel import RemoteTable
from controller.runtime.settings import TableConfig

STOP_SECONDS = 2


def serve(
    pipe: Connection,
    config: TableConfig,
    section: ApiSection,
    users: Sequence[User],
    screens: Sequence[web.RouteDef],
    synchronous: bool,
    video: Video,
) -> None:
    table, listener = RemoteTable(pipe, config), Listener(section)
    tokens = Tokens(users, open_reader(config.journal_path))
    api = Api(table, tokens, section, listener.max_connections, synchronous, video)
    pages = [*documentation_pages(TABLE_ROUTES), *screens, *(video.live.pages if video.live else ())]
    app = make_app(section, TABLE_ROUTES, api.handle, pages)

    def reload(access: Access) -> None:
        if access.api:
            listener.tls = tls_context(access.api)
        tokens.take_users(access.users)

    async def run() -> None:
        async with listener.serving(app, STOP_SECONDS):
            table.start(reload)
            await table.stopped.wait()
            if table.killed:
                os._exit(0)  # at once, since a new table may want the port
            api.bodies.refuse_arriving()
        os._exit(0)  # without waiting for a thread that is making a report

    run_for_crowds(run())

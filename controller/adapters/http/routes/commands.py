"""A route for each command that some game's procedure lists. The command itself is the body."""

from aiohttp import web

from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.commands.base import Command
from controller.core.commands.queries import CachedQuery
from controller.games import GAMES

routes = Routes()


def _add_command(kind: type[Command]) -> None:
    @routes.add("POST", kind.path, kind.roles, body=kind, reply=kind.reply_type(), description=kind.__doc__)
    async def post(api: Api, caller: Caller, body: Command) -> bytes:
        return await api.ask(caller, body)


def _add_cached_query(kind: type[CachedQuery]) -> None:
    @routes.add("GET", kind.path, kind.roles, reply=kind.reply_type(), description=kind.__doc__)
    async def get(api: Api, caller: Caller) -> web.Response:
        answer = await api.queries.get(kind, lambda: api.ask(caller, kind()))
        headers = {"Content-Type": "application/json", "Vary": "Accept-Encoding"}
        if "gzip" in caller.request.headers.get("Accept-Encoding", ""):
            return web.Response(body=answer.gzipped, headers={**headers, "Content-Encoding": "gzip"})
        return web.Response(body=answer.plain, headers=headers)


for _kind in dict.fromkeys(kind for game in GAMES.values() for kind in game.procedure.commands):
    if issubclass(_kind, CachedQuery):
        _add_cached_query(_kind)
    elif "{" not in _kind.path:  # one with a part in its path has a handler of its own
        _add_command(_kind)

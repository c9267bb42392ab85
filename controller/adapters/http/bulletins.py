"""Routes whose answer is the same for a whole crowd. The table is asked once for each change."""

import asyncio
import gzip
from typing import NamedTuple

from fastapi import Request, Response

from controller.adapters.http.api import Api, reply_of
from controller.core.commands.queries import CachedQuery
from controller.journal.feed import JournalCursor


class _Bodies(NamedTuple):
    plain: bytes
    gzipped: bytes


class _Edition(NamedTuple):
    """One answer, which all who ask share, even before it has come."""

    bodies: asyncio.Task[_Bodies]
    changes: JournalCursor  # since the table was asked

    def stands(self) -> bool:
        if self.bodies.done() and self.bodies.exception():
            return False
        return self.changes.read_recent(self.changes.lag) == []


def add_bulletin(api: Api, kind: type[CachedQuery]) -> None:
    edition: _Edition | None = None

    async def ask(request: Request) -> _Bodies:
        plain = await api.ask(request, kind())
        return _Bodies(plain, gzip.compress(plain))

    @api.route("GET", kind.path, kind.roles, reply_of(kind), name=kind.path, description=kind.__doc__)
    async def read(request: Request) -> Response:
        nonlocal edition
        if edition is None or not edition.stands():
            feed = api.table.feed
            edition = _Edition(asyncio.create_task(ask(request)), feed.follow(feed.head, kind.changed_by))
        bodies = await asyncio.shield(edition.bodies)  # one who hangs up must not take it from the others
        headers = {"Content-Type": "application/json", "Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(bodies.gzipped, headers={**headers, "Content-Encoding": "gzip"})
        return Response(bodies.plain, headers=headers)

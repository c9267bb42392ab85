"""Keeps the answers that are the same for a whole crowd, so that the table is asked once for each change."""

import asyncio
import gzip
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from controller.core.commands.queries import CachedQuery
from controller.journal.feed import Feed, JournalCursor


class Answer(NamedTuple):
    plain: bytes
    gzipped: bytes


class QueryCache:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        # Each answer, which may still be on its way, and the records that could have outdated it since.
        self._entries: dict[type[CachedQuery], tuple[asyncio.Task[Answer], JournalCursor]] = {}

    async def get(self, kind: type[CachedQuery], ask: Callable[[], Awaitable[bytes]]) -> Answer:
        async def fetch() -> Answer:
            plain = await ask()
            return Answer(plain, gzip.compress(plain))

        if not self._is_current(kind):
            self._entries[kind] = (
                asyncio.create_task(fetch()),
                self._feed.follow(self._feed.head, kind.changed_by),
            )
        return await asyncio.shield(
            self._entries[kind][0]
        )  # a client that hangs up must not cancel it for all

    def _is_current(self, kind: type[CachedQuery]) -> bool:
        if kind not in self._entries:
            return False
        answer, changes = self._entries[kind]
        return not (answer.done() and answer.exception()) and changes.read_recent(changes.lag) == []

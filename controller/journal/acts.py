"""Finds acts of staff and faults in a journal, for the pit's log and for reports.

Archived ones come in outline, and need no file.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from controller.core.acts import ActKind
from controller.core.events import Event
from controller.journal.reader import JournalReader
from controller.journal.records import encode, read_record

_PAGE = 200  # fetched at a time, so that no cursor stays open
_PAST_THE_END = 1 << 62
_MATCHING = """
SELECT kind, seq, CAST(body AS BLOB), hash FROM acts LEFT JOIN events USING (seq)
WHERE seq > :after AND seq < :before
    AND (:kinds = '[]' OR kind IN (SELECT value FROM json_each(:kinds)))
    AND (:by IS NULL OR author = :by) AND (:round IS NULL OR acts.round = :round)
    AND (:since IS NULL OR at >= :since) AND (:until IS NULL OR at < :until)
ORDER BY seq {order} LIMIT :limit
"""


class Act(NamedTuple):
    kind: ActKind
    event: Event


@dataclass(frozen=True)
class ActFilter:
    """What is left out matches everything. Times are spelt as in events."""

    kinds: Collection[ActKind] = ()
    by: str | None = None
    round: int | None = None
    since: str | None = None
    until: str | None = None  # which is itself left out


def latest_acts(journal: JournalReader, wanted: ActFilter, before: int, limit: int) -> list[Act]:
    """Newest first, from the record before that one."""
    return _page(journal, wanted, 0, before, "DESC", limit)


def all_acts(journal: JournalReader, wanted: ActFilter) -> Iterator[Act]:
    """Oldest first."""
    after = 0
    while acts := _page(journal, wanted, after, _PAST_THE_END, "ASC", _PAGE):
        yield from acts
        after = acts[-1].event.seq


def _page(
    journal: JournalReader, wanted: ActFilter, after: int, before: int, order: str, limit: int
) -> list[Act]:
    values = {
        **vars(wanted),
        "kinds": encode([*wanted.kinds]),
        "after": after,
        "before": before,
        "limit": limit,
    }
    rows = list(journal.db.execute(_MATCHING.format(order=order), values))
    return [Act(kind, _event(journal, *record)) for kind, *record in rows]


def _event(journal: JournalReader, seq: int, body: bytes | None, stored_hash: str) -> Event:
    if body is None or journal.archives.block_at(seq):
        return next(journal.archives.outlines(seq - 1, seq)).event
    return read_record(journal.game, seq, body, stored_hash).event

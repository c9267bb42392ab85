"""A journal's eras. Each restore begins a new one, under a new journal_id, and may use numbers again."""

from collections.abc import Iterator
from typing import NamedTuple

from controller.journal.reader import JournalReader

_ROWS_A_QUERY = 2000  # so that no read stays open long enough to hold up a checkpoint


class Era(NamedTuple):
    journal_id: str
    first: int
    last: int | None  # None for the present one


def eras_backwards(journal: JournalReader) -> Iterator[Era]:
    query = (
        "SELECT seq, json_extract(body, '$.journal_id') FROM events WHERE seq > ? AND seq <= ?"
        " AND type IN ('journal_created', 'journal_restored') ORDER BY seq DESC"
    )
    last = None
    for end in range(journal.head()[0], 0, -_ROWS_A_QUERY):
        for first, journal_id in journal.db.execute(query, (end - _ROWS_A_QUERY, end)).fetchall():
            yield Era(journal_id, first, last)
            last = first - 1

"""Reads bets' statements from a journal: a round's, a player's, or one."""

import threading
from collections.abc import Iterator

from cachetools import LRUCache

from controller.core.money.history import KnownBet, PastRound
from controller.core.money.shares import Totals
from controller.core.money.statements import BetStatement, Statement
from controller.journal.reader import JournalReader
from controller.journal.records import encode

BETS_A_READ = 1000

# Where recent pages ended, so that the next need not go through the bets before it. A key holds the hash of
# the round's last record and its result, which are all that the totals depend on.
_page_ends: LRUCache[tuple[object, ...], Totals] = LRUCache(8)
_page_ends_lock = threading.Lock()


def statements_in(journal: JournalReader, past: PastRound, player: str | None = None) -> list[BetStatement]:
    return Statement(journal, past).describe([bet for _, bet in journal.bets_of(past.number, player)])


def statement_of(journal: JournalReader, past: PastRound, bet: KnownBet) -> BetStatement:
    if past.result is None:  # nothing is rounded, so the player's other bets do not matter
        return Statement(journal, past).describe([bet])[0]
    return next(each for each in statements_in(journal, past, bet.player) if each["id"] == bet.id)


def page_of_statements(
    journal: JournalReader, past: PastRound, player: str | None, after: int, limit: int
) -> tuple[list[BetStatement], int | None]:
    """The bets that follow the place `after`, and the place at which they end if more follow."""
    statement = Statement(journal, past)
    ending = journal.hash_at_end_of(past.number) if past.result else None
    key = (ending, encode(past.result), player)
    if ending and after:
        with _page_ends_lock:
            totals = _page_ends.get((*key, after))
        if totals is None:
            for earlier in _bets_up_to(journal, past.number, player, after):
                statement.describe(earlier)
        else:
            statement.shares.totals.update(totals)
    rows = journal.bets_of(past.number, player, after, limit + 1)
    statements = statement.describe([bet for _, bet in rows[:limit]])
    end = rows[limit - 1][0] if len(rows) > limit else None
    if ending and end:
        with _page_ends_lock:
            _page_ends[*key, end] = statement.shares.totals
    return statements, end


def _bets_up_to(
    journal: JournalReader, number: int, player: str | None, last: int
) -> Iterator[list[KnownBet]]:
    after = 0
    while after < last and (rows := journal.bets_of(number, player, after, BETS_A_READ)):
        yield [bet for place, bet in rows if place <= last]
        after = rows[-1][0]

"""Reads bets' statements from a journal: a round's, a player's, or one."""

import threading
from collections.abc import Iterator

from cachetools import LRUCache

from controller.core.money.bet_payouts import Totals
from controller.core.money.history import KnownBet, PastRound
from controller.core.money.statements import BetStatement, Statement
from controller.journal.reader import JournalReader
from controller.journal.records import encode

BETS_A_READ = 1000

# Where recent pages ended, so that the next need not go through the bets before it. A key holds the hash of
# the round's last record and its result, which are all that the totals depend on.
_page_ends: LRUCache[tuple[object, ...], Totals] = LRUCache(8)
_page_ends_lock = threading.Lock()


def statements_in(journal: JournalReader, past: PastRound, player: str | None = None) -> list[BetStatement]:
    return Statement(journal, past).describe(journal.bets_of(past.number, player))


def statements_in_parts(journal: JournalReader, past: PastRound) -> Iterator[list[BetStatement]]:
    """All of a round's, in little memory. Outside a transaction, no read stays open between two parts."""
    return map(Statement(journal, past).describe, _bets_in_parts(journal, past.number, None))


def statement_of(journal: JournalReader, past: PastRound, bet: KnownBet) -> BetStatement:
    if past.result is None:  # nothing is rounded, so the player's other bets do not matter
        return Statement(journal, past).describe([bet])[0]
    return next(each for each in statements_in(journal, past, bet.player) if each["id"] == bet.id)


def page_of_statements(
    journal: JournalReader, past: PastRound, player: str | None, after: int, limit: int
) -> tuple[list[BetStatement], int | None]:
    """The bets that follow the place `after`, and the place at which they end if more follow."""

    def key(place: int) -> tuple[object, ...]:
        return journal.hash_at_end_of(past.number), encode(past.result), player, place

    statement, is_settled = Statement(journal, past), past.status == "settled"
    if is_settled and after:
        with _page_ends_lock:
            totals = _page_ends.get(key(after))
        if totals is None:
            for bets in _bets_in_parts(journal, past.number, player):
                statement.describe([bet for bet in bets if bet.place <= after])
                if bets[-1].place >= after:
                    break
        else:
            statement.payouts.totals.update(totals)
    bets = journal.bets_of(past.number, player, after, limit + 1)
    statements = statement.describe(bets[:limit])
    end = bets[limit - 1].place if len(bets) > limit else None
    if is_settled and end:
        with _page_ends_lock:
            _page_ends[key(end)] = statement.payouts.totals
    return statements, end


def _bets_in_parts(journal: JournalReader, number: int, player: str | None) -> Iterator[list[KnownBet]]:
    after, is_full = 0, True
    while is_full:
        with journal.one_moment():  # or the round could be archived between two of the queries
            bets = journal.bets_of(number, player, after, BETS_A_READ)
        if bets:
            yield bets
            after = bets[-1].place
        is_full = len(bets) == BETS_A_READ

"""When bets were accepted and withdrawn. Only disputes ask, so no look-up table spends a bet's time on it."""

from bisect import bisect_right
from itertools import accumulate
from typing import NotRequired, TypedDict

from controller.journal.reader import JournalReader
from controller.journal.records import encode

_DURING = (
    "rounds JOIN events ON seq BETWEEN first_seq AND coalesce(last_seq, 1 << 62) WHERE rounds.round = :round"
)
# Each of these records adds its bets, or its one blocked id, to the round's consecutive rows in `bets`.
_BATCHES = f"""
SELECT body ->> 'at', coalesce(body ->> 'count', 1) FROM {_DURING}
    AND type IN ('bets_accepted', 'bet_blocked') ORDER BY seq
"""
_WITHDRAWALS = f"""
SELECT body ->> 'bet' AS bet, body ->> 'at' FROM {_DURING}
    AND type = 'bet_withdrawn' AND bet IN (SELECT value FROM json_each(:ids))
"""
_PLACES = """
SELECT bets.id, n - first_bet FROM json_each(:ids) AS asked CROSS JOIN bets ON bets.id = asked.value
    JOIN rounds USING (round) WHERE round = :round
"""


class BetTimes(TypedDict):
    accepted_at: NotRequired[str]
    withdrawn_at: NotRequired[str | None]


def times_of_bets(journal: JournalReader, number: int, ids: list[str]) -> dict[str, BetTimes]:
    """The times of these bets of one round, by id."""
    db, values = journal.db_at(journal.first_seq_of(number) or 0), {"round": number, "ids": encode(ids)}
    batches = list(db.execute(_BATCHES, values))
    ends = list(accumulate(count for _, count in batches))
    withdrawn = dict(db.execute(_WITHDRAWALS, values))
    return {
        bet: {"accepted_at": batches[bisect_right(ends, place)][0], "withdrawn_at": withdrawn.get(bet)}
        for bet, place in db.execute(_PLACES, values)
    }

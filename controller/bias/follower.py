"""Feeds a journal to the tests, a few records at a time, and starts again when the past changes."""

import re
from dataclasses import dataclass

from controller.bias.health import WheelHealth
from controller.games.wheels import WheelKind
from controller.journal.reader import JournalReader

PAGE = 200  # records in one read transaction: a few milliseconds of work

# SQLite picks the fields out, which is quicker than parsing each record here and leaves the GIL free.
_RECORDS = """
SELECT type, events.round,
    CASE
        WHEN type IN ('journal_created', 'configured') THEN json_extract(body, '$.rules.roulette.wheel')
        WHEN type = 'croupier_changed' THEN json_extract(body, '$.by')
        WHEN type = 'no_spin' THEN json_extract(body, '$.reason')
        WHEN type IN ('result', 'pocket_read') THEN json_extract(body, '$.evidence.driver')
        ELSE (SELECT json_extract(result, '$.pocket') FROM rounds WHERE rounds.round = events.round)
    END,
    CASE WHEN type IN ('result', 'pocket_read') THEN json_extract(body, '$.evidence.pulses') END
FROM events WHERE seq > ? AND seq <= ? AND type IN (
    'journal_created', 'configured', 'croupier_changed', 'no_spin', 'result', 'pocket_read',
    'round_settled', 'round_void'
) ORDER BY seq
"""
_LAST_CORRECTION = (
    "SELECT hash FROM events WHERE seq = (SELECT max(seq) FROM events INDEXED BY corrections"
    " WHERE type = 'round_corrected' AND round <= ?)"
)
_RIM_STATION = re.compile(r"R([012])@")
_CLOCKWISE, _ANTICLOCKWISE = ("012", "120", "201"), ("210", "102", "021")


@dataclass
class Follower:
    health: WheelHealth
    first_round: int = 0  # earlier ones are passed over
    seq: int = 0  # the last record read
    hash: str | None = None  # and its hash
    round: int = 0  # the last one that has ended
    correction: str | None = None  # the hash of the latest correction that the results include
    croupier: str | None = None

    def read_page(self, journal: JournalReader) -> bool:
        """True if there is more to read."""
        journal.db.execute("SAVEPOINT page")  # like BEGIN, but allowed where one is open already
        try:
            if (journal.hash_at(self.seq), self._last_correction(journal)) != (self.hash, self.correction):
                self._forget()  # a result has been corrected, or a backup restored
            head = journal.head()[0]
            end = min(head, self.seq + PAGE)
            rows = journal.db.execute(_RECORDS, (self.seq, end)).fetchall()
            self.seq, self.hash = end, journal.hash_at(end)
            for row in rows:
                self._take(*row)
            self.correction = self._last_correction(journal)
        finally:
            journal.db.rollback()
        return end < head

    def _forget(self) -> None:
        self.health = WheelHealth(self.health.wheel)
        self.seq, self.round, self.croupier = 0, 0, None

    def _last_correction(self, journal: JournalReader) -> str | None:
        row = journal.db.execute(_LAST_CORRECTION, (self.round,)).fetchone()
        return str(row[0]) if row else None

    def _take(self, kind: str, number: int, fact: str | None, pulses: str | None) -> None:
        match kind:
            case "journal_created" | "configured":
                wheel: WheelKind = "double_zero" if fact == "double_zero" else "single_zero"
                if wheel != self.health.wheel:
                    self.health = WheelHealth(wheel)
            case "croupier_changed":
                self.croupier = fact
            case _ if number < self.first_round:
                pass
            case "no_spin" if fact != "unreadable":  # that one is the sensors' doing
                self.health.add_throw(self.croupier, True, number)
            case "result" | "pocket_read" if fact:  # only one of the two holds the evidence
                self.health.add_throw(self.croupier, False, number)
                if drop := last_pass(pulses or ""):
                    self.health.add_drop(*drop, number)
            case "round_settled" | "round_void":
                self.round = number
                if fact:
                    self.health.add_result(fact, number)


def last_pass(pulses: str) -> tuple[int, bool] | None:
    """The last rim station that the ball passed, and whether clockwise. A pulse out of order is no pass."""
    stations = "".join(_RIM_STATION.findall(pulses))
    for end in range(len(stations), 2, -1):
        three = stations[end - 3 : end]
        if three in _CLOCKWISE or three in _ANTICLOCKWISE:
            return int(three[-1]), three in _CLOCKWISE
    return None

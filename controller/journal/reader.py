"""Look-ups in a journal. They answer the table's questions about its past, and the API's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from controller.games.catalogue import rules_for
from controller.games.rules import Rules
from controller.games.settings import HouseRules
from controller.journal.records import GENESIS, Record, encode, read_record
from controller.journal.schema import open_for_reading, unusable
from controller.table.book import Book
from controller.table.events import Reply
from controller.table.history import KnownBet, PastRound
from controller.table.settlement import PrisonStake

_ROUND_COLUMNS = "round, status, result, closed_after, corrected, opened_at, croupier"
_BET_COLUMNS = "bets.id, bets.round, player, wager, stake, withdrawn"
# A round's bets are consecutive rows, so they need no index of their own.
_BETS_OF_ROUND = (
    "rounds JOIN bets ON n BETWEEN max(first_bet, :after + 1) AND coalesce(last_bet, 1 << 62)"
    " WHERE rounds.round = :round AND player IS NOT NULL AND (:player IS NULL OR player = :player)"
)
_PAGE = 64  # rounds fetched at a time, so that no cursor stays open


class JournalReader:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    # Records

    def head(self) -> tuple[int, str]:
        """The last record's number and hash."""
        row = self.db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        return (row[0], row[1]) if row else (0, GENESIS)

    def hash_at(self, seq: int) -> str | None:
        row = self.db.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).fetchone()
        return str(row[0]) if row else None

    def records_after(self, seq: int, limit: int = -1) -> Iterator[Record]:
        """Records in order, each checked against the one before it."""
        previous_hash = self.hash_at(seq) or GENESIS
        query = "SELECT seq, CAST(body AS BLOB), hash FROM events WHERE seq > ? ORDER BY seq LIMIT ?"
        with closing(self.db.execute(query, (seq, limit))) as rows:
            for number, body, stored_hash in rows:
                record = read_record(number, body, stored_hash, seq, previous_hash)
                seq, previous_hash = record.seq, record.hash
                yield record

    def records_of_round(self, number: int, types: tuple[str, ...]) -> list[Record]:
        """That round's records of these types, and then its corrections."""
        rows = self.db.execute(
            "SELECT seq, body, hash FROM rounds JOIN events"
            " ON seq BETWEEN first_seq AND coalesce(last_seq, 1 << 62)"
            " WHERE rounds.round = :round AND type IN (SELECT value FROM json_each(:types)) UNION ALL"
            " SELECT seq, body, hash FROM events WHERE type = 'round_corrected' AND round = :round",
            {"round": number, "types": encode(types)},
        )
        return [Record(seq, from_json(body), stored_hash) for seq, body, stored_hash in rows]

    def answer(self, route: str, request_id: str) -> tuple[str, Reply] | None:
        query = "SELECT body FROM requests JOIN events USING (seq) WHERE route = ? AND id = ?"
        row = self.db.execute(query, (route, request_id)).fetchone()
        if row is None:
            return None
        request = from_json(row[0])["request"]
        return request["digest"], request["reply"]

    def token_holder(self, token_sha256: str, now: str) -> str | None:
        query = "SELECT player FROM tokens WHERE sha256 = ? AND expires_at > ?"
        row = self.db.execute(query, (token_sha256, now)).fetchone()
        return str(row[0]) if row else None

    # Rounds

    def round(self, number: int) -> PastRound | None:
        row = self.db.execute(f"SELECT {_ROUND_COLUMNS} FROM rounds WHERE round = ?", (number,)).fetchone()
        return _past_round(row) if row else None

    def rounds_from(self, number: int, backwards: bool = False) -> Iterator[PastRound]:
        where, step = (
            ("round <= ? ORDER BY round DESC", -1) if backwards else ("round >= ? ORDER BY round", 1)
        )
        query = f"SELECT {_ROUND_COLUMNS} FROM rounds WHERE {where} LIMIT {_PAGE}"
        while rows := self.db.execute(query, (number,)).fetchall():
            yield from map(_past_round, rows)
            number = rows[-1][0] + step

    def rounds_played_by(self, player: str, first: int, last: int, limit: int) -> list[int]:
        """Newest first."""
        rows = self.db.execute(
            "SELECT round FROM rounds CROSS JOIN round_players USING (round)"
            " WHERE rounds.round BETWEEN ? AND ? AND player = ? ORDER BY rounds.round DESC LIMIT ?",
            (first, last, player, limit),
        )
        return [number for (number,) in rows]

    def house_rules_of(self, number: int) -> HouseRules:
        (body,) = self.db.execute(
            "SELECT body FROM events INDEXED BY rule_changes WHERE type IN ('journal_created', 'configured')"
            " AND seq < (SELECT first_seq FROM rounds WHERE round = ?) ORDER BY seq DESC LIMIT 1",
            (number,),
        ).fetchone()
        return _house_rules(body)

    def rules_of(self, number: int) -> Rules:
        return rules_for(self.house_rules_of(number))

    # Bets

    def known_bets(self, ids: list[str]) -> dict[str, KnownBet]:
        query = f"SELECT {_BET_COLUMNS} FROM json_each(?) AS asked CROSS JOIN bets ON bets.id = asked.value"
        return {row[0]: KnownBet(*row) for row in self.db.execute(query, (encode(ids),))}

    def bets_of(
        self, number: int, player: str | None = None, after: int = 0, limit: int = -1
    ) -> list[tuple[int, KnownBet]]:
        """A round's bets in the order taken, each with its place in the journal."""
        rows = self.db.execute(
            f"SELECT n, {_BET_COLUMNS} FROM {_BETS_OF_ROUND} ORDER BY n LIMIT :limit",
            {"round": number, "player": player, "after": after, "limit": limit},
        )
        return [(row[0], KnownBet(*row[1:])) for row in rows]

    def staked_before(self, bet: KnownBet) -> int:
        """What the same player's earlier bets had already put on the same position."""
        (total,) = self.db.execute(
            f"SELECT coalesce(sum(stake), 0) FROM {_BETS_OF_ROUND}"
            " AND wager = :on AND NOT withdrawn AND n < (SELECT n FROM bets WHERE id = :id)",
            {"round": bet.round, "player": bet.player, "after": 0, "on": bet.on, "id": bet.id},
        ).fetchone()
        return int(total)

    def choice_on(self, bet: KnownBet) -> str | None:
        query = "SELECT choice FROM choices WHERE round = ? AND player = ? AND position = ?"
        row = self.db.execute(query, (bet.round, bet.player, bet.on)).fetchone()
        return str(row[0]) if row else None

    def book_of(self, number: int) -> Book:
        rules, book = self.rules_of(number), Book()
        for _, bet in self.bets_of(number):
            if bet.player is not None and not bet.withdrawn:
                book.add(bet.id, bet.player, rules.known_wager(bet.on), bet.stake)
        query = "SELECT player, position, choice FROM choices WHERE round = ?"
        for player, position, choice in self.db.execute(query, (number,)):
            book.choices[position][player] = choice
        return book

    def chose_prison(self, number: int) -> list[PrisonStake]:
        query = "SELECT player, position, amount FROM choices WHERE round = ? AND choice = 'prison'"
        return [
            {"player": player, "on": position, "amount": amount, "round": number}
            for player, position, amount in self.db.execute(query, (number,))
        ]


@contextmanager
def reading(path: Path) -> Iterator[JournalReader]:
    """The journal as it stands at one moment, also beside a running table."""
    with closing(open_for_reading(path)) as db:
        try:
            db.execute("BEGIN")
            yield JournalReader(db)
        except sqlite3.Error as error:
            raise unusable(path, error) from None


def _past_round(row: tuple[Any, ...]) -> PastRound:
    number, status, result, closed_after, corrected, opened_at, croupier = row
    outcome = from_json(result) if result else None
    return PastRound(number, status, outcome, bool(closed_after), bool(corrected), opened_at, croupier)


@lru_cache(maxsize=16)
def _house_rules(body: str) -> HouseRules:
    return HouseRules.model_validate(from_json(body)["rules"])

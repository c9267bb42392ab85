"""The feed of money movements. All of its reading of the journal is here, and it keeps nothing on disk."""

import hashlib
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Annotated, TypedDict

import apsw
from cachetools import LRUCache
from msgspec import Meta

from controller.core.events import RoundCorrected
from controller.core.money.history import KnownBet, PastRound
from controller.core.money.transfers import MOVES_MONEY, Kind, Move, Unbalanced, moves_of, paid_through
from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord, Record, Records, check_link, encode, read_record

DEFAULT_PAGE = 1000
MAX_PAGE = 10_000
FOREIGN_CURSOR = "restored"
OLDEST = "oldest"  # as a cursor: the first transfer that is not archived

_CURSOR = re.compile(r"([0-9]{1,16})-([0-9]{1,9})-([0-9a-f]{16})")
_TAGS = encode([kind.tag() for kind in MOVES_MONEY])


class Transfer(TypedDict):
    id: Annotated[str, Meta(description="It never changes, and no other transfer of any table has it.")]
    bet: str
    player: str
    round: Annotated[int, Meta(description="The round in which the bet was placed.")]
    kind: Kind
    amount: Annotated[int, Meta(description="Positive towards the player, and never 0.")]
    at: str


class TransferPage(TypedDict):
    transfers: list[Transfer]
    next: str
    paid_through: Annotated[
        int, Meta(description="Only a correction can move more for the bets of this round and earlier ones.")
    ]


class TransferFeed:
    """Any thread may ask it for a page. It remembers a little, so that a large round is worked out once."""

    def __init__(self) -> None:
        self._moves: LRUCache[str, list[Move]] = LRUCache(4)
        self._standing: LRUCache[tuple[str, int], dict[str, list[KnownBet]]] = LRUCache(4)
        self._one_at_a_time = threading.Lock()

    def page(
        self, journal: JournalReader, journal_id: str, published_seq: int, after: str | None, limit: int
    ) -> TransferPage:
        """`journal` must stand still, as `reading` holds it. `published_seq` is its last public record."""
        # A place in the feed is the last record that is wholly given, and how much of the next one is.
        done, given = _place_of(after, journal, journal_id)
        transfers: list[Transfer] = []
        with self._one_at_a_time, closing(_records_that_move_money(journal, done, published_seq)) as records:
            for record in records:
                moves = self._moves.get(record.hash) or self._work_out(journal, journal_id, record)
                some = moves[given : given + limit - len(transfers)]
                transfers += (_transfer(record, place, move) for place, move in enumerate(some, given))
                if given + len(some) < len(moves):
                    self._moves[record.hash] = moves
                    done, given = record.seq - 1, given + len(some)
                    break
                given = 0
            else:
                done = max(done, published_seq)
        return {
            "transfers": transfers,
            "next": f"{done}-{given}-{_seal(journal, journal_id, done, given)}",
            "paid_through": paid_through(_UpTo(journal, done)),
        }

    def _work_out(self, journal: JournalReader, journal_id: str, record: Record) -> list[Move]:
        def standing(number: int) -> dict[str, list[KnownBet]]:
            """Asked only after that round's betting has closed, when its bets can no longer change."""
            if (journal_id, number) not in self._standing:
                self._standing[journal_id, number] = _standing_bets(journal, number)
            return self._standing[journal_id, number]

        try:
            return moves_of(record.event, _UpTo(journal, record.seq - 1), standing)
        except (Unbalanced, KeyError):
            raise BadRecord(record.seq, "does not agree with its bets: run `tableside verify`") from None


def _transfer(record: Record, place: int, move: Move) -> Transfer:
    """The hash covers the journal's id and each restore, so a number that is used again gets new ids."""
    return {
        "id": f"{record.hash[:24]}-{place}",
        "bet": move.bet,
        "player": move.player,
        "round": move.round,
        "kind": move.kind,
        "amount": move.amount,
        "at": record.event.at,
    }


# Cursors


def _seal(journal: JournalReader, journal_id: str, done: int, given: int) -> str:
    """The hash also gives away a journal that was copied back by hand, and so has its old id."""
    last_read = journal.hash_at(done + bool(given))
    return hashlib.sha256(f"{journal_id} {done} {given} {last_read}".encode()).hexdigest()[:16]


def _place_of(cursor: str | None, journal: JournalReader, journal_id: str) -> tuple[int, int]:
    if cursor is None:
        return 0, 0
    if cursor == OLDEST:
        return journal.archives.newest().last_seq, 0
    parts = _CURSOR.fullmatch(cursor)
    if parts is None:
        raise Refusal("bad_request", "after: give the `next` of an earlier page, or leave it out.", 422)
    done, given = int(parts[1]), int(parts[2])
    if parts[3] != _seal(journal, journal_id, done, given):
        raise Refusal(
            FOREIGN_CURSOR,
            "That cursor is not from this journal: the table has been restored from a backup since, or it is "
            "another table's. Read the feed from the start, and reconcile it with your books by id.",
        )
    return done, given


# The journal


def _records_that_move_money(journal: JournalReader, after: int, until: int) -> Records:
    yield from (
        record for record in journal.archives.records(after, until) if isinstance(record.event, MOVES_MONEY)
    )
    after = max(after, journal.archives.newest().last_seq)
    query = (
        "SELECT seq, CAST(body AS BLOB), hash, (SELECT hash FROM events WHERE seq = this.seq - 1)"
        " FROM events AS this WHERE seq > ? AND seq <= ? AND +type IN (SELECT value FROM json_each(?))"
        " ORDER BY seq"
    )
    with closing(journal.db.execute(query, (after, until, _TAGS))) as rows:
        for seq, body, stored_hash, previous_hash in rows:
            check_link(seq, body, stored_hash, seq - 1, previous_hash or "")
            yield read_record(journal.game, seq, body, stored_hash)


def _standing_bets(journal: JournalReader, number: int) -> dict[str, list[KnownBet]]:
    bets: dict[str, list[KnownBet]] = {}
    for bet in journal.bets_of(number):
        if bet.player is not None and not bet.withdrawn:
            bets.setdefault(bet.player, []).append(bet)
    return bets


class _UpTo(JournalReader):
    """The rounds as they stood at an earlier record, so that no later one changes the feed's past."""

    def __init__(self, journal: JournalReader, seq: int) -> None:
        super().__init__(journal.db, journal.archives.folders)
        self.game = journal.game
        self._seq = seq
        self._journal = journal

    @cached_property
    def _events(self) -> apsw.Connection:
        return self._journal.db_at(self._seq)

    def rounds_from(self, number: int, backwards: bool = False) -> Iterator[PastRound]:
        (newest,) = self._events.execute(
            "SELECT round FROM events WHERE seq <= ? AND type != 'round_corrected' ORDER BY seq DESC LIMIT 1",
            (self._seq,),
        ).fetchone() or (0,)
        for past in super().rounds_from(min(number, newest) if backwards else number, backwards):
            if past.number > newest:
                return
            past = self._before_later_corrections(past) if past.corrected else past
            yield self._so_far(past) if past.number == newest else past

    def _before_later_corrections(self, past: PastRound) -> PastRound:
        later = self._records("events WHERE type = 'round_corrected' AND round = ?", past.number)
        for event in (record.event for record in later if record.seq > self._seq):
            assert isinstance(event, RoundCorrected)
            return replace(past, status="settled" if event.previous else "void", result=event.previous)
        return past

    def _so_far(self, past: PastRound) -> PastRound:
        """The newest round may not have ended yet, nor the table have closed after it."""
        ended_at = self.db.execute("SELECT last_seq FROM rounds WHERE round = ?", (past.number,)).get
        if ended_at is None or ended_at > self._seq:
            return replace(past, status="open", result=None, closed_after=False)
        query = "SELECT 1 FROM events WHERE seq > ? AND seq <= ? AND type = 'table_closed' LIMIT 1"
        closed = past.closed_after and self._events.execute(query, (ended_at, self._seq)).fetchone()
        return replace(past, closed_after=bool(closed))

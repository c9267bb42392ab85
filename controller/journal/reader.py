"""Look-ups in a journal. They answer the table's questions about its past, and the API's."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import apsw
from msgspec.json import decode

from controller.core.currencies import Currency
from controller.core.events import Event, StoredReply, StoredRules
from controller.core.game import Game
from controller.core.money.book import Book
from controller.core.money.history import KnownBet, PastRound
from controller.core.money.rules import AnyRules
from controller.core.refusal import Refusal
from controller.core.settings import HouseRules
from controller.journal import caches
from controller.journal.archive import blocks
from controller.journal.archive.catalogue import Archives
from controller.journal.database import rollback
from controller.journal.records import GENESIS, Record, Records, check_link, encode, read_record
from controller.journal.schema import explaining_errors, game_of, open_for_reading

Progress = Callable[[str, int, int], None]  # a task, how many records are done, and of how many
PROGRESS_EVERY_BYTES = 1_000_000

_ROUND_COLUMNS = "round, status, result, closed_after, corrected, opened_at, croupier"
_BET_COLUMNS = "bets.id, bets.round, player, wager, stake, withdrawn, n"
# A round's bets are consecutive rows, so they need no index of their own.
_BETS_OF_ROUND = "rounds JOIN bets ON n BETWEEN max(first_bet, :after + 1) AND coalesce(last_bet, 1 << 62)"
_LISTED_BETS = (
    "SELECT value FROM round_players, json_each(round_players.bets) WHERE round = :round AND player = :player"
)
_HAS_TAG = "type IN (SELECT value FROM json_each(?))"
_PAST_THE_END = 1 << 62
_PAGE = 64  # rounds fetched at a time, so that no cursor stays open
_ROWS_A_SEARCH = 2000  # so that no read stays open long enough to hold up a checkpoint


def no_progress(task: str, done: int, total: int) -> None:
    pass


class RestoreGeneration(NamedTuple):
    """Each restore begins a new one, under a new journal_id, and may use numbers again."""

    journal_id: str
    first: int
    last: int | None  # None for the present one


class JournalReader:
    """Reads a journal. Archived records come from the files in `archive_dirs`, or raise ArchiveNeeded."""

    def __init__(self, db: apsw.Connection, archive_dirs: Sequence[Path] = ()) -> None:
        self.db = db
        self.archives = Archives(db, archive_dirs)
        self._unpacked: dict[blocks.Block, apsw.Connection] = {}

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def one_moment(self) -> Iterator[None]:
        """A transaction that is open already is such a moment, and stays open."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN")
        try:
            yield
        finally:
            rollback(self.db)

    @cached_property
    def game(self) -> Game:
        return game_of(self.db)

    def build_caches(self, schema: str, progress: Progress) -> None:
        caches.create_empty(self.db, schema)
        task, archived = "Building the look-up tables", self.archives.newest()
        if archived.last_seq:
            outlines = self.archives.outlines(0, archived.last_seq)
            caches.derive_from_outlines(
                self.db, self.with_progress(outlines, task, progress), archived.last_bet
            )
        for record in self.records_with_progress(archived.last_seq, task, progress):
            caches.derive(self.db, record.event)

    # Archives

    def archive_of(self, number: int) -> str | None:
        block = self.archives.block_of_round(number)
        return block.file if block else None

    def db_at(self, seq: int) -> apsw.Connection:
        """The journal itself, or a little one that holds the archived rounds around that record."""
        return self._db_of(self.archives.block_at(seq))

    def _db_of_round(self, number: int) -> apsw.Connection:
        return self._db_of(self.archives.block_of_round(number))

    def _db_of(self, block: blocks.Block | None) -> apsw.Connection:
        if block is None:
            return self.db
        if block not in self._unpacked:
            self._unpacked = {block: blocks.as_journal(block, self.archives.records_in(block))}
        return self._unpacked[block]

    # Records

    def head(self) -> tuple[int, str]:
        """The last record's number and hash."""
        row = self.db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        return (row[0], row[1]) if row else (0, GENESIS)

    def hash_at(self, seq: int) -> str | None:
        if 0 < seq < self.archives.newest().last_seq:
            return next(self.archives.records(seq - 1, seq)).hash
        row = self.db.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).fetchone()
        return str(row[0]) if row else None

    def records_after(self, seq: int, limit: int = -1) -> Records:
        """Records in order, each checked against the one before it."""
        until = seq + limit if limit >= 0 else _PAST_THE_END
        for record in self.archives.records(seq, until):
            yield record
            seq = record.seq
        if seq >= until:
            return
        previous_hash = self.hash_at(seq) or GENESIS
        query = "SELECT seq, CAST(body AS BLOB), hash FROM events WHERE seq > ? ORDER BY seq LIMIT ?"
        with closing(self.db.execute(query, (seq, until - seq))) as rows:
            for number, body, stored_hash in rows:
                check_link(number, body, stored_hash, seq, previous_hash)
                seq, previous_hash = number, stored_hash
                yield read_record(self.game, number, body, stored_hash)

    def records_with_progress(self, after: int, task: str, progress: Progress) -> Iterator[Record]:
        return self.with_progress(self.records_after(after), task, progress)

    def with_progress(self, records: Records, task: str, progress: Progress) -> Records:
        total, unreported = self.head()[0], 0
        with closing(records):
            for record in records:
                yield record
                unreported += len(record.body)
                if unreported >= PROGRESS_EVERY_BYTES:
                    progress(task, record.seq, total)
                    unreported = 0

    def records_between(self, after: int, until: int) -> list[Record]:
        return list(self.records_after(after, until - after))

    def outlines_between(self, after: int, until: int, only: tuple[type[Event], ...]) -> list[Record]:
        """Records of the kinds `only`, in outline if archived. No file is read, and no hash is checked."""
        tags = [tag for tag, kind in self.game.all_events.items() if issubclass(kind, only)]
        outlines = self.archives.outlines(after, until)
        source = f"events WHERE seq > ? AND seq <= ? AND {_HAS_TAG}"
        return [
            *(record for record in outlines if isinstance(record.event, only)),
            *self._records(source, max(after, self.archives.newest().last_seq), until, encode(tags)),
        ]

    def start_of_recent(self, rounds: int, most_bytes: int) -> int:
        """The record after which the last so many rounds begin, or a later one if they are too large."""
        seq = (self.first_seq_of(self.newest_round() - rounds + 1) or 1) - 1
        seq = max(seq, self.archives.newest().last_seq)
        query = "SELECT seq, length(body) FROM events WHERE seq > ? ORDER BY seq DESC"
        with closing(self.db.execute(query, (seq,))) as rows:
            for number, size in rows:
                if (most_bytes := most_bytes - size) < 0:
                    return int(number)
        return seq

    def records_concerning(self, player: str, after: int, until: int, limit: int) -> list[Record]:
        """The public ones, and at least all that name the player. The others are not even decoded."""
        tags = [tag for tag, kind in self.game.all_events.items() if kind.public]
        # Other names can be spelt in JSON in more ways than one.
        named = f'"{player}"' if player.isascii() and encode(player) == f'"{player}"' else '"'
        chosen = f"SELECT seq FROM events WHERE seq > ? AND seq <= ? AND ({_HAS_TAG} OR instr(body, ?))"
        source = f"events WHERE seq IN ({chosen} ORDER BY seq LIMIT ?)"
        records: list[Record] = []
        while after < until and len(records) < limit:
            block = self.archives.block_at(after + 1)
            values = (after, until, encode(tags), named, limit - len(records))
            records += self._records(source, *values, db=self._db_of(block))
            after = block.last_seq if block else until
        return records

    def recall(self, number: int) -> list[Record]:
        """A round's records and its corrections, without the records of single bets and players."""
        tags = [tag for tag, kind in self.game.all_events.items() if kind.in_recall]
        during = "rounds JOIN events ON seq BETWEEN first_seq AND coalesce(last_seq, 1 << 62)"
        source = f"{during} WHERE rounds.round = ? AND {_HAS_TAG}"
        return [
            *self._records(source, number, encode(tags), db=self._db_of_round(number)),
            *self.corrections_of(number, number),
        ]

    def _records(self, source: str, *values: object, db: apsw.Connection | None = None) -> list[Record]:
        query = f"SELECT seq, CAST(body AS BLOB), hash FROM {source} ORDER BY seq"
        return [read_record(self.game, *row) for row in list((db or self.db).execute(query, values))]

    def restore_generations(self) -> Iterator[RestoreGeneration]:
        query = (
            "SELECT seq, json_extract(body, '$.journal_id') FROM events WHERE seq > ? AND seq <= ?"
            " AND type IN ('journal_created', 'journal_restored') ORDER BY seq DESC"
        )
        last = None
        for end in range(self.head()[0], 0, -_ROWS_A_SEARCH):
            for first, journal_id in list(self.db.execute(query, (end - _ROWS_A_SEARCH, end))):
                yield RestoreGeneration(journal_id, first, last)
                last = first - 1

    def answered(self, route: str, request_id: str) -> StoredReply | None:
        found = self._records(
            "requests JOIN events USING (seq) WHERE route = ? AND id = ?", route, request_id
        )
        if not found and (seq := self.archives.seq_of_request(route, request_id)):
            found = list(self.archives.outlines(seq - 1, seq))
            if not found and (block := self.archives.block_at(seq)):  # a change of bets has no outline
                message = f"The id {request_id!r} was used in a round that is archived in {block.file}."
                raise Refusal("id_conflict", message)
        return (found[0].event.request or None) if found else None

    def token(self, token_sha256: str) -> tuple[str, str] | None:
        """A token's player and its time of expiry."""
        query = "SELECT player, expires_at FROM tokens WHERE sha256 = ?"
        found: tuple[str, str] | None = self.db.execute(query, (token_sha256,)).fetchone()
        return found

    # Rounds

    def round(self, number: int) -> PastRound | None:
        row = self.db.execute(f"SELECT {_ROUND_COLUMNS} FROM rounds WHERE round = ?", (number,)).fetchone()
        return _past_round(row) if row else None

    def rounds_from(self, number: int, backwards: bool = False) -> Iterator[PastRound]:
        where, step = (
            ("round <= ? ORDER BY round DESC", -1) if backwards else ("round >= ? ORDER BY round", 1)
        )
        query = f"SELECT {_ROUND_COLUMNS} FROM rounds WHERE {where} LIMIT {_PAGE}"
        while rows := list(self.db.execute(query, (number,))):
            yield from map(_past_round, rows)
            number = rows[-1][0] + step

    def rounds_played_by(self, player: str, first: int, last: int, limit: int) -> list[int]:
        """Newest first. `first` must be no earlier than `first_round_beside(last)`."""
        rows = self._db_of_round(last).execute(
            "SELECT round FROM rounds CROSS JOIN round_players USING (round)"
            " WHERE rounds.round BETWEEN ? AND ? AND player = ? ORDER BY rounds.round DESC LIMIT ?",
            (first, last - 1, player, limit),
        )
        earlier = [number for (number,) in rows]
        return [last, *earlier][:limit] if self.bets_of(last, player, limit=1) else earlier

    def first_round_beside(self, number: int) -> int:
        """The first of the rounds whose bets are kept in the same place as that one's."""
        block = self.archives.block_of_round(number)
        if block is None:
            return self.archives.newest().last_round + 1
        return int(self._db_of(block).execute("SELECT min(round) FROM rounds").get)

    def last_round_beside(self, number: int) -> int:
        """The last of the rounds whose bets are kept in the same place as that one's."""
        block = self.archives.block_of_round(number)
        return block.last_round if block else self.newest_round()

    def recorded_totals(self, number: int) -> tuple[int, int]:
        """What a finished round staked and paid, before any correction. A void one paid its stakes back."""
        query = (
            "SELECT coalesce(body ->> 'staked', body ->> 'paid'), body ->> 'paid'"
            " FROM rounds JOIN events ON seq = last_seq WHERE rounds.round = ?"
        )
        staked, paid = self._db_of_round(number).execute(query, (number,)).get
        return staked, paid

    def first_seq_of(self, number: int) -> int | None:
        row = self.db.execute("SELECT first_seq FROM rounds WHERE round = ?", (number,)).fetchone()
        return int(row[0]) if row else None

    def hash_at_end_of(self, number: int) -> str | None:
        """None while the round is open."""
        seq = self.db.execute("SELECT last_seq FROM rounds WHERE round = ?", (number,)).get
        return self.hash_at(seq) if seq else None

    def span_of_rounds(self, first: int, last: int) -> tuple[int, int]:
        """The record before the first one's opening, and the last before the next round's after the last."""
        head = self.head()[0]
        after = (self.first_seq_of(first) or head + 1) - 1 if first else 0
        return after, (self.first_seq_of(last + 1) or head + 1) - 1

    def corrections_of(self, first: int, last: int) -> list[Record]:
        source = "events INDEXED BY corrections WHERE type = 'round_corrected' AND round BETWEEN ? AND ?"
        return self._records(source, first, last)

    def table_id(self) -> str:
        return str(self.db.execute("SELECT json_extract(body, '$.table') FROM events WHERE seq = 1").get)

    def newest_round(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(round), 0) FROM rounds").get)

    def last_correction(self) -> int:
        query = "SELECT max(seq) FROM events INDEXED BY corrections WHERE type = 'round_corrected'"
        return int(self.db.execute(query).get or 0)

    def currency(self) -> Currency:
        """The currency in the newest rules. Decimals that were stated later apply to the whole journal."""
        house = HouseRules.read(self._rules_before(_PAST_THE_END))
        return {"currency": house.currency, "currency_digits": house.currency_digits}

    def stored_rules_of(self, number: int) -> StoredRules:
        return self._rules_before(self.first_seq_of(number))

    def _rules_before(self, seq: int | None) -> StoredRules:
        rules: StoredRules = decode(self._rules_record_before(seq))["rules"]
        return rules

    def _rules_record_before(self, seq: int | None) -> str:
        body: str = self.db.execute(
            "SELECT body FROM events INDEXED BY rule_changes WHERE type IN ('journal_created', 'configured')"
            " AND seq < ? ORDER BY seq DESC LIMIT 1",
            (seq,),
        ).get
        return body

    def rules_of(self, number: int) -> AnyRules:
        return _read_rules(self.game, self._rules_record_before(self.first_seq_of(number)))

    # Bets

    def known_bets(self, ids: list[str]) -> dict[str, KnownBet]:
        query = f"SELECT {_BET_COLUMNS} FROM json_each(?) AS asked CROSS JOIN bets ON bets.id = asked.value"
        asked = encode(ids)
        known = {row[0]: KnownBet(*row) for row in self.db.execute(query, (asked,))}
        # In this order, an id that is being archived at this moment is found in one place or the other.
        for bet_id, number in self.archives.rounds_of_bets(asked):
            known[bet_id] = KnownBet(bet_id, number, None, "", 0, True, archived=True)
        return known

    def bet(self, bet_id: str) -> KnownBet | None:
        """Whole, even if it is archived."""
        bet = self.known_bets([bet_id]).get(bet_id)
        if bet and bet.archived:
            return JournalReader(self._db_of_round(bet.round)).bet(bet_id)
        return bet

    def bets_of(
        self, number: int, player: str | None = None, after: int = 0, limit: int = -1
    ) -> list[KnownBet]:
        """A round's bets in the order taken, from after that place."""
        db = self._db_of_round(number)
        if player is None:
            source = f"{_BETS_OF_ROUND} WHERE rounds.round = :round AND player IS NOT NULL"
        elif db.execute("SELECT 1 FROM rounds WHERE round = ?", (number + 1,)).get:
            source = f"bets WHERE n > :after AND n IN ({_LISTED_BETS})"
        else:  # the newest round is not listed by player yet
            source = f"{_BETS_OF_ROUND} WHERE rounds.round = :round AND player = :player"
        rows = db.execute(
            f"SELECT {_BET_COLUMNS} FROM {source} ORDER BY n LIMIT :limit",
            {"round": number, "player": player, "after": after, "limit": limit},
        )
        return list(starmap(KnownBet, rows))

    def book_of(self, number: int, player: str | None = None) -> Book:
        rules, book = self.rules_of(number), Book()
        for bet in self.bets_of(number, player):
            if bet.player is not None and not bet.withdrawn:
                book.add(bet.id, bet.player, rules.known_wager(bet.on), bet.stake)
        book.choices = self.choices_in(number).choices
        return book

    def choices_in(self, number: int, players: Set[str] | None = None) -> Book:
        book, query = Book(), "SELECT player, position, choice, amount FROM choices WHERE round = :round"
        if players is not None:
            query += " AND player IN (SELECT value FROM json_each(:players))"
        rows = self.db.execute(query, {"round": number, "players": encode(players)})
        for player, position, choice, amount in rows:
            book.choices[position][player], book.totals[position][player] = choice, amount
        return book


def open_reader(path: Path, archive_dirs: Sequence[Path] = ()) -> JournalReader:
    """For a journal that this release may not have run on. Caches of another shape are built in private."""
    journal = JournalReader(open_for_reading(path), archive_dirs)
    if not caches.are_current_schema(journal.db):
        journal.db.execute("BEGIN")
        journal.build_caches("temp", no_progress)
        journal.db.execute("COMMIT")
    return journal


@contextmanager
def reading(path: Path, archive_dirs: Sequence[Path] = ()) -> Iterator[JournalReader]:
    """The journal as it stands at one moment, also beside a running table."""
    with explaining_errors(path), closing(open_for_reading(path)) as db:
        db.execute("BEGIN")
        yield JournalReader(db, archive_dirs)


@lru_cache(maxsize=16)
def _read_rules(game: Game, record_body: str) -> AnyRules:
    return game.read_rules(decode(record_body)["rules"])


def _past_round(row: tuple[Any, ...]) -> PastRound:
    number, status, result, closed_after, corrected, opened_at, croupier = row
    outcome = decode(result) if result else None
    return PastRound(number, status, outcome, bool(closed_after), bool(corrected), opened_at, croupier)

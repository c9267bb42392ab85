"""Reads a whole journal as an auditor would, trusting nothing in it but the first record's rules."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import repeat, zip_longest
from pathlib import Path

import apsw

from controller.core.events import Configured, Event, JournalCreated, RoundCorrected, Started
from controller.core.game import Game
from controller.core.refusal import Refusal
from controller.core.round.audit import AuditError, audit_money
from controller.core.round.state import AnyState
from controller.journal import caches, daily_snapshots, snapshot
from controller.journal.archive.catalogue import Archive
from controller.journal.archiving import checks
from controller.journal.database import temporary_database
from controller.journal.reader import JournalReader, Progress, no_progress, reading
from controller.journal.records import BadRecord, JournalError, Record
from controller.journal.schema import EVENTS
from controller.journal.writer import REPLAY_ERRORS, insert, replay
from drivers.errors import DriverError, DriverUnavailable

_TASK = "Verifying"
_NAMES_A_DRIVER, _HOLDS_RULES = (JournalCreated, Started), (JournalCreated, Configured)


@dataclass(frozen=True)
class Verified:
    records: int
    head: str
    state: AnyState
    doubtful: list[int]  # rounds that an earlier reader judged, and today's would not
    archives: list[Archive]
    first_checked: int  # the records before it are in archives, which were not given
    taken_on_trust: list[int]  # later records that correct rounds in those
    not_read_again: dict[str, set[int]]  # rounds whose driver is not here, by the reason in words


def verify_journal(
    path: Path,
    noted: dict[int, str] | None = None,
    archive_dirs: Sequence[Path] = (),
    progress: Progress = no_progress,
    passed: Callable[[Record, AnyState], None] = lambda record, state: None,
) -> Verified:
    """Raises BadRecord for the first bad record. `noted` holds hashes seen earlier, by record number.

    Without `archive_dirs` it begins where the archives end. `passed` gets each record and the state after it.
    """
    noted = noted or {}
    with reading(path, archive_dirs) as journal, closing(temporary_database()) as scratch:
        scratch.execute(f"{EVENTS} BEGIN;")
        caches.create_empty(scratch)
        audit, archived = Audit(JournalReader(scratch)), journal.archives.newest()
        ends = {archive.last_seq: archive for archive in journal.archives.all()}
        if archived.last_seq:
            checks.check_remains(journal, archived)
            if archive_dirs:
                checks.check_files(journal)
            else:
                audit.start_after_archives(journal, archived, progress)
        for seq in sorted(seq for seq in noted if seq <= audit.unread.last_seq):
            _check_noted(noted, seq, journal.hash_at(seq))
        caches_in_use = caches.are_current_schema(journal.db)  # a start throws any others away
        snapshot_seq = snapshot.stored(journal)[0] if caches_in_use else 0
        kept_for_reports = set(daily_snapshots.numbers(journal.db))
        for record, label in _labelled_records(journal, archived, progress):
            seq = record.event.seq
            if seq in noted:
                _check_noted(noted, seq, record.hash)
            if audit.unread.last_seq:
                checks.check_no_id_again(journal, record)
            state = audit.take(journal.game, record, label)
            if seq in ends:
                checks.check_state(journal, ends[seq], state)
                # Go on as the table does: an attribute that is newer than the archive starts afresh here.
                state = audit.state = journal.archives.state_after(ends[seq])
            if seq == snapshot_seq:
                snapshot.check(journal, record, state)
            if seq in kept_for_reports:
                daily_snapshots.check(journal.db, record, state)
            passed(record, state)
        count, head = journal.head()
        expected = max([1, *noted, snapshot_seq])
        if audit.state is None or count < expected:
            raise BadRecord(
                count + 1, f"is missing: the journal once reached record {expected}, so its tail is cut"
            )
        if archive_dirs and archived.last_seq:
            checks.check_ids(journal.db, scratch, archived)
        if caches_in_use:
            _compare_look_ups(journal.db, scratch, archived)
        first = audit.unread.last_seq + 1
        archives = [*ends.values()]
        return Verified(
            count, head, audit.state, audit.doubtful, archives, first, audit.on_trust, audit.not_read_again
        )


def _check_noted(noted: dict[int, str], seq: int, found: str | None) -> None:
    if noted[seq] != found:
        raise BadRecord(seq, "differs from the head noted earlier: the chain has been rewritten")


def _labelled_records(
    journal: JournalReader, archived: Archive, progress: Progress
) -> Iterator[tuple[Record, object]]:
    """Each with the number, type and round under which it is filed, unless it is archived."""
    progress(_TASK, 0, journal.head()[0])
    if journal.archives.folders:
        records = checks.checked_records(journal, archived)
        yield from zip(journal.with_progress(records, _TASK, progress), repeat(None))
    query = "SELECT seq, type, round FROM events WHERE seq > ? ORDER BY seq"
    labels = journal.db.execute(query, (archived.last_seq,))
    yield from zip(journal.records_with_progress(archived.last_seq, _TASK, progress), labels, strict=False)


class Audit:
    """Judges each record from the state before it, with look-up tables of its own."""

    def __init__(self, history: JournalReader) -> None:
        self._history = history
        self.state: AnyState | None = None
        self.doubtful: list[int] = []
        self.unread = Archive()  # the last of the archives that it has to take on trust
        self.on_trust: list[int] = []
        self.not_read_again: dict[str, set[int]] = {}
        self._driver: str | None = None  # of the last start; None if that is before the records in hand

    def start_after_archives(self, journal: JournalReader, archived: Archive, progress: Progress) -> None:
        """Begins from what the journal keeps of its archives."""
        db = self._history.db
        outlines = journal.archives.outlines(0, archived.last_seq)
        outlines = journal.with_progress(outlines, "Reading what is kept of the archives", progress)
        caches.derive_from_outlines(db, outlines, archived.last_bet)
        rules = "SELECT * FROM events WHERE type IN ('journal_created', 'configured') AND seq <= ?"
        db.executemany(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?)", journal.db.execute(rules, (archived.last_seq,))
        )
        self.state, self.unread = journal.archives.state_after(archived), archived

    def take(self, game: Game, record: Record, label: object) -> AnyState:
        event = record.event
        try:
            if label not in (None, (event.seq, event.tag(), event.round)):
                raise AuditError("is filed under another number, type or round than it holds")
            if isinstance(event, RoundCorrected) and 0 < event.round <= self.unread.last_round:
                self.on_trust.append(record.seq)
            elif self.state:
                audit_money(self.state, event, self._history)
                self._audit_play(game, event)
            if isinstance(event, _NAMES_A_DRIVER):
                self._driver = event.device.get("driver", "") if isinstance(event, Started) else ""
            self.state = replay(game, self.state, record)
            caches.derive(self._history.db, event)
            if isinstance(event, _HOLDS_RULES):
                insert(self._history.db, record)
        except (AuditError, Refusal) as error:
            raise BadRecord(record.seq, f"({event.tag()}, round {event.round}) {error}") from None
        except DriverError as error:
            raise BadRecord(record.seq, f"is malformed, or cannot be read here: {error}") from None
        except apsw.ConstraintError:
            raise BadRecord(record.seq, "uses an id that an earlier record used") from None
        except REPLAY_ERRORS as error:
            raise BadRecord(record.seq, f"is malformed: {error!r}") from None
        return self.state

    def _audit_play(self, game: Game, event: Event) -> None:
        try:
            game.audit(self.state, event)
            if game.is_doubtful(self.state, event):
                self.doubtful.append(event.round)
        except DriverUnavailable as error:
            if self._driver not in (None, error.driver):  # or a made-up name would excuse any evidence
                raise
            self.not_read_again.setdefault(str(error), set()).add(event.round)


def _compare_look_ups(stored: apsw.Connection, rebuilt: apsw.Connection, archived: Archive) -> None:
    bounds = archived._asdict()
    for table in caches.LOOK_UPS:
        query = caches.unarchived_rows_query(rebuilt, table)
        for found, right in zip_longest(stored.execute(query, bounds), rebuilt.execute(query, bounds)):
            if found != right:
                raise JournalError(
                    f"the {table} table has been changed, or the last records removed: "
                    f"it holds {found} where the records give {right}"
                )

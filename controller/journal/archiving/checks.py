"""What `verify` asks of archives, beyond the audit of their records."""

import hashlib
from itertools import zip_longest

import apsw
import msgspec

from controller.core.events import BetsAccepted
from controller.core.round.state import AnyState
from controller.journal.archive import blocks, outline
from controller.journal.archive.catalogue import BET_IDS, REQUEST_IDS, STAYING, Archive
from controller.journal.archive.errors import changed, damaged
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord, Record, Records, encode, read_record


def check_remains(journal: JournalReader, newest: Archive) -> None:
    """What the journal keeps of its archives must be as it was sealed."""
    db, game = journal.db, journal.game
    seal = db.execute("SELECT seal FROM archives WHERE last_seq = ?", (newest.last_seq,)).get
    if journal.archives.seal_up_to(newest) != seal or journal.hash_at(newest.last_seq) != newest.last_hash:
        raise damaged(newest.name)
    staying = db.execute(
        "SELECT seq, CAST(body AS BLOB), hash FROM events"
        " WHERE seq <= ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq",
        (newest.last_seq, encode(STAYING)),
    )
    for record in journal.archives.outlines(0, newest.last_seq):
        if record.event.tag() in STAYING:
            row = staying.fetchone()
            if row is None or read_record(game, *row).event != record.event:
                raise BadRecord(record.seq, "is not the record that was archived")
    if row := staying.fetchone():
        raise BadRecord(row[0], "is not the record that was archived")


def check_files(journal: JournalReader) -> None:
    """Checks each archive file's digest. Run this first, so that a wrong file is named at once."""
    paths = {journal.archives.path_of(archive.name): archive for archive in journal.archives.all()}
    for path, archive in paths.items():
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != archive.sha256:
                raise changed(archive.name)


def checked_records(journal: JournalReader, newest: Archive) -> Records:
    """Yields every archived record, and checks each block against its outlines."""
    archives, game = journal.archives, journal.game
    end = (0, Archive().last_hash)
    for block in archives.blocks(0, newest.last_seq):
        records = blocks.unpack(game, archives.path_of(block.file), block)
        kept = [each.event for each in archives.outlines_in(block)]
        if (block.after_seq, block.after_hash) != end or outline.outlines_of(game, records) != kept:
            raise damaged(block.file)
        yield from records
        end = (records[-1].seq, records[-1].hash)
    if end != (newest.last_seq, newest.last_hash):
        raise damaged(newest.name)


def check_state(journal: JournalReader, archive: Archive, state: AnyState) -> None:
    """`state` is what the records lead to, up to that archive's last."""
    right = msgspec.json.decode(msgspec.json.encode(state.snapshot()))
    if any(right.get(key) != value for key, value in journal.archives.stored_state(archive).items()):
        raise damaged(archive.name)


def check_ids(stored: apsw.Connection, rebuilt: apsw.Connection, newest: Archive) -> None:
    """`rebuilt` has the look-up tables of every record, archived or not."""
    for query, table in ((BET_IDS, "bets"), (REQUEST_IDS, "requests")):
        found = stored.execute(query.format(f"archived_{table}"), newest._asdict())
        right = rebuilt.execute(query.format(table), newest._asdict())
        if any(one != other for one, other in zip_longest(found, right)):
            raise damaged(newest.name)


def check_no_id_again(journal: JournalReader, record: Record) -> None:
    """For a record that follows the archives, when their ids are not among the audit's own."""
    event, archives = record.event, journal.archives
    bets = [bet["id"] for bet in event.bets] if isinstance(event, BetsAccepted) else []
    seq = archives.seq_of_request(event.request["route"], event.request["id"]) if event.request else None
    if (bets and archives.rounds_of_bets(encode(bets))) or seq not in (None, record.seq):
        raise BadRecord(record.seq, "uses an id that an archived record used")

"""Holds a journal against the hashes that the stream was given at the time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from nats.aio.msg import Msg

from controller.adapters.nats.broker import ANSWER_SECONDS, Broker, connected
from controller.adapters.nats.messages import HASH, Subjects, seq_of
from controller.adapters.nats.settings import NatsSection
from controller.config.model import Config
from controller.journal.reader import JournalReader, Progress, no_progress
from controller.journal.records import BadRecord
from controller.journal.schema import open_for_reading
from controller.journal.verify import Verified, verify_journal
from drivers.errors import UserError


@dataclass
class Comparison:
    confirmed: int = 0  # records whose hash the stream has too
    last: tuple[int, str] | None = None  # the latest of them
    objection: BadRecord | None = None  # the earliest record that the stream contradicts
    # By journal_id, records of this table that a restore or a new journal has left behind.
    abandoned: Counter[str] = field(default_factory=Counter)


def verify_against_floor(
    config: Config,
    section: NatsSection,
    noted: dict[int, str],
    archive_dirs: Sequence[Path] = (),
    progress: Progress = no_progress,
) -> tuple[Verified, list[str]]:
    """Verifies the journal and compares it with the floor's stream. Also returns remarks to print."""
    comparison = asyncio.run(_compare(config, section, archive_dirs))
    objection = comparison.objection
    if comparison.last:
        noted = dict([comparison.last]) | noted  # so that both checks are of one and the same journal
    try:
        verified = verify_journal(config.journal_path, noted, archive_dirs, progress)
    except BadRecord as bad:
        raise objection if objection and objection.seq <= bad.seq else bad from None
    if objection:
        raise objection
    if comparison.last is None:
        raise UserError(
            f"the floor's stream {section.stream} has none of this journal's records, so it is no witness. "
            "The table has not published yet, its messages have expired, or the journal has been replaced."
        )
    return verified, [
        f"The floor's stream confirms {comparison.confirmed} records, up to record {comparison.last[0]}.",
        *(
            f"WARNING: the stream has records that this journal does not hold: {count} of journal "
            f"{journal_id!r}. Only a restore or a new journal explains that."
            for journal_id, count in comparison.abandoned.items()
        ),
    ]


async def _compare(config: Config, section: NatsSection, archive_dirs: Sequence[Path]) -> Comparison:
    """Every message is compared, since whoever rewrites a journal may also publish its new head."""
    comparison = Comparison()
    with closing(open_for_reading(config.journal_path)) as db:
        journal = JournalReader(db, archive_dirs)
        first_at_hand = 0 if archive_dirs else journal.archives.newest().last_seq
        generations = {generation.journal_id: generation for generation in journal.restore_generations()}
        async with connected(section, "tableside verify") as broker:
            async for message in _headers(broker, Subjects(section, config.table.id)):
                journal_id, seq = message.subject.rpartition(".")[2], seq_of(message.headers)
                if seq is None or message.headers is None:
                    continue
                generation, theirs = generations.get(journal_id), message.headers[HASH]
                if generation is None or seq > (generation.last or seq):
                    comparison.abandoned[journal_id] += 1
                elif seq < first_at_hand:
                    continue
                elif (ours := journal.hash_at(seq)) == theirs:
                    comparison.confirmed += 1
                    comparison.last = max(comparison.last or (seq, theirs), (seq, theirs))
                elif comparison.objection is None or seq < comparison.objection.seq:
                    comparison.objection = BadRecord(
                        seq,
                        "differs from the one on the floor's stream: the chain has been rewritten"
                        if ours
                        else "is missing, and the floor's stream has it: the journal's tail is cut",
                    )
    return comparison


async def _headers(broker: Broker, subjects: Subjects) -> AsyncIterator[Msg]:
    """The table's events, of all its journals, without their bodies."""
    subject = subjects.events("*")
    if await broker.message(subjects.stream, subject, seq=1) is None:
        return
    subscription = await broker.jetstream.subscribe(
        subject, stream=subjects.stream, ordered_consumer=True, headers_only=True
    )
    while True:
        message = await subscription.next_msg(timeout=6 * ANSWER_SECONDS)
        yield message
        if not message.metadata.num_pending:
            return

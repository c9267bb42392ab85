"""Holds a journal against the hashes that the stream was given at the time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass, field

from nats.aio.msg import Msg

from controller.config.model import Config, NatsSection
from controller.floor.broker import ANSWER_SECONDS, Broker, connected
from controller.floor.history import eras_backwards
from controller.floor.messages import HASH, Subjects, seq_of
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord
from controller.journal.schema import open_for_reading
from controller.journal.verify import Verified, verify_journal
from drivers.errors import UserError


@dataclass
class Testimony:
    confirmed: int = 0  # records whose hash the stream has too
    last: tuple[int, str] | None = None  # the latest of them
    objection: BadRecord | None = None  # the earliest record that the stream contradicts
    # By journal_id, records of this table that a restore or a new journal has left behind.
    abandoned: Counter[str] = field(default_factory=Counter)


def verify_with_witness(
    config: Config, section: NatsSection, noted: dict[int, str]
) -> tuple[Verified, list[str]]:
    """As `verify_journal`, and also what the stream has to say, in words."""
    testimony = asyncio.run(_hear(config, section))
    objection = testimony.objection
    if testimony.last:
        noted = dict([testimony.last]) | noted  # so that both checks are of one and the same journal
    try:
        verified = verify_journal(config.journal_path, noted)
    except BadRecord as bad:
        raise objection if objection and objection.seq <= bad.seq else bad from None
    if objection:
        raise objection
    if testimony.last is None:
        raise UserError(
            f"the floor's stream {section.stream} has none of this journal's records, so it is no witness. "
            "The table has not published yet, its messages have expired, or the journal has been replaced."
        )
    return verified, [
        f"The floor's stream confirms {testimony.confirmed} records, up to record {testimony.last[0]}.",
        *(
            f"WARNING: the stream has records that this journal does not hold: {count} of journal "
            f"{journal_id!r}. Only a restore or a new journal explains that."
            for journal_id, count in testimony.abandoned.items()
        ),
    ]


async def _hear(config: Config, section: NatsSection) -> Testimony:
    """Every message is compared, since whoever rewrites a journal may also publish its new head."""
    testimony = Testimony()
    with closing(open_for_reading(config.journal_path)) as db:
        journal = JournalReader(db)
        eras = {era.journal_id: era for era in eras_backwards(journal)}
        async with connected(section, "tableside verify") as broker:
            async for message in _headers(broker, Subjects(section, config.table.id)):
                journal_id, seq = message.subject.rpartition(".")[2], seq_of(message.headers)
                if seq is None or message.headers is None:
                    continue
                era, theirs = eras.get(journal_id), message.headers[HASH]
                if era is None or seq > (era.last or seq):
                    testimony.abandoned[journal_id] += 1
                elif (ours := journal.hash_at(seq)) == theirs:
                    testimony.confirmed += 1
                    testimony.last = max(testimony.last or (seq, theirs), (seq, theirs))
                elif testimony.objection is None or seq < testimony.objection.seq:
                    testimony.objection = BadRecord(
                        seq,
                        "differs from the one on the floor's stream: the chain has been rewritten"
                        if ours
                        else "is missing, and the floor's stream has it: the journal's tail is cut",
                    )
    return testimony


async def _headers(broker: Broker, subjects: Subjects) -> AsyncIterator[Msg]:
    """The table's events, of all its journals, without their bodies."""
    subject = subjects.events("*")
    if await broker.message(subjects.stream, subject, from_seq=1) is None:
        return
    subscription = await broker.jetstream.subscribe(
        subject, stream=subjects.stream, ordered_consumer=True, headers_only=True
    )
    while True:
        message = await subscription.next_msg(timeout=6 * ANSWER_SECONDS)
        yield message
        if not message.metadata.num_pending:
            return

"""All that is on record about one round, for whoever has to judge a dispute."""

from collections.abc import Iterator
from typing import Annotated, Any, TypedDict

from msgspec import Meta

from controller.core import events
from controller.core.actors import SUPERVISOR
from controller.core.audience import Shown, for_staff
from controller.core.currencies import Currency
from controller.core.events import Event, StoredRules, timestamp
from controller.core.money.corrections import unknown_round
from controller.core.money.history import RoundSummary
from controller.core.money.statements import BetStatement
from controller.journal.acts import ActFilter, latest_acts
from controller.journal.clips import kept_clips
from controller.journal.reader import JournalReader
from controller.journal.records import GENESIS, Record
from controller.journal.statements import statements_in

HOW_TO_CHECK = (
    "Each link's hash is the SHA-256 of its previous_hash followed by its body, as UTF-8. A record that is "
    "no part of the round has no body here. `tableside verify --head` with this file's head proves that the "
    "journal still holds them all."
)
# They can fall within a round, and are no business of whoever reads its file.
_PRIVATE = (
    *(events.BoughtIn, events.CashedOut, events.BuyInRequested, events.PlayerLeft),
    *(events.TokenIssued, events.TokensEnded, events.UsersChanged),
)
_LISTED_APART = (events.RoundCorrected, events.ClipKept)
_ACTS_A_PAGE = 50


class Link(TypedDict):
    seq: int
    previous_hash: str
    hash: str
    body: Annotated[str | None, Meta(description="The record exactly as it was hashed.")]


class DisputeFile(RoundSummary, Currency):
    table: str
    game: str
    made_at: str
    software: Annotated[dict[str, Any] | None, Meta(description="The last `started` event before it.")]
    rules: StoredRules
    bets: list[BetStatement]
    events: list[Shown]
    corrections: list[Shown]
    clips: Annotated[
        list[Shown], Meta(description="Its `clip_kept` events. `tableside dispute` copies the files.")
    ]
    how_to_check: str
    head: str
    chain: list[Link]


def make_dispute_file(journal: JournalReader, number: int, now: float) -> DisputeFile:
    with journal.one_moment():
        past, (head, head_hash) = journal.round(number), journal.head()
        if past is None:
            raise unknown_round(number)
        after, until = journal.span_of_rounds(number, number)
        during = journal.records_between(after, until)
        own = [record for record in during if _belongs(record.event, number)]
        corrections = journal.corrections_of(number, number)
        clips = [journal.records_between(kept.seq - 1, kept.seq)[0] for kept in kept_clips(journal, number)]
        later = sorted(
            (each for each in (*corrections, *clips) if each.seq > until), key=lambda each: each.seq
        )
        rules = journal.stored_rules_of(number)
        return {
            "table": journal.table_id(),
            "game": rules["game"],
            **journal.currency(),
            "made_at": timestamp(now),
            **past.summary(),
            "software": _software_before(journal, after + 1),
            "rules": rules,
            "bets": statements_in(journal, past),
            "events": [_shown(each) for each in own if not isinstance(each.event, _LISTED_APART)],
            "corrections": [_shown(record) for record in corrections],
            "clips": [_shown(record) for record in clips],
            "how_to_check": HOW_TO_CHECK,
            "head": f"{head}:{head_hash}",
            "chain": list(_links(journal, [*during, *later], number)),
        }


def _belongs(event: Event, number: int) -> bool:
    about = event.of_round if isinstance(event, events.ClipEvent) else event.round
    return about == number and not isinstance(event, _PRIVATE)


def _shown(record: Record) -> Shown:
    return for_staff(record.event, SUPERVISOR, detail=True) | {"hash": record.hash}


def _links(journal: JournalReader, records: list[Record], number: int) -> Iterator[Link]:
    known = {record.seq: record.hash for record in records}
    for record in records:
        previous = known.get(record.seq - 1) or journal.hash_at(record.seq - 1) or GENESIS
        body = record.body.decode() if _belongs(record.event, number) else None
        yield Link(seq=record.seq, previous_hash=previous, hash=record.hash, body=body)


def _software_before(journal: JournalReader, seq: int) -> Shown | None:
    while acts := latest_acts(journal, ActFilter(kinds=["table"]), seq, _ACTS_A_PAGE):
        for _, event in acts:
            if isinstance(event, events.Started):
                return for_staff(event, SUPERVISOR, detail=True)
        seq = acts[-1].event.seq
    return None

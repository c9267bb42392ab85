"""Rounds, bets and events as rows. No read transaction stays open while a row is being written out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from controller.core.actors import AUDITOR, SUPERVISOR
from controller.core.audience import for_staff
from controller.core.commands.base import Reply
from controller.core.events import HELD_STATUS
from controller.core.money.history import PastRound
from controller.journal.reader import JournalReader, Progress
from controller.journal.records import JournalError, Record
from controller.journal.statements import statements_in_parts
from controller.reports.accounts import Place, place_at
from controller.reports.days import GamingDays

EVENTS_A_PAGE = 100
_TASK = "Exporting"
_BEGINNING, _END = Place(0, 0), Place(2**62, 2**62)

_UNIT = "currency currency_digits"
ROUND_COLUMNS = (
    f"round status result corrected opened_at croupier bets staked paid {HELD_STATUS} {_UNIT}".split()
)
BET_COLUMNS = f"round id player on stake amount choice status payout {_UNIT}".split()


@dataclass(frozen=True)
class Span:
    """The rounds from `first` to `last`, as far as they lie between two places in the journal."""

    first: int
    last: int
    since: Place = _BEGINNING
    until: Place = _END

    def within(
        self, journal: JournalReader, days: GamingDays, first: date | None, last: date | None
    ) -> "Span":
        since = place_at(journal, days, days.start_of(first)) if first else _BEGINNING
        until = place_at(journal, days, days.end_of(last)) if last else _END
        return Span(self.first, self.last, since, until)


def rounds(journal: JournalReader, span: Span, progress: Progress) -> Iterator[Reply]:
    unit = journal.currency()
    for past in _rounds(journal, span, progress):
        count = staked = paid = held = 0
        for statements in statements_in_parts(journal, past):
            stood = [bet for bet in statements if bet["status"] != "withdrawn"]
            count += len(stood)
            staked += sum([bet["amount"] for bet in stood])
            paid += sum([bet["payout"] or 0 for bet in stood])
            held += sum([bet["amount"] for bet in stood if bet["status"] == HELD_STATUS])
        yield {
            **past.summary(),
            "bets": count,
            "staked": staked,
            "paid": None if past.status == "open" else paid,
            HELD_STATUS: held,
            **unit,
        }


def bets(journal: JournalReader, span: Span, progress: Progress) -> Iterator[Reply]:
    unit = journal.currency()
    for past in _rounds(journal, span, progress):
        for statements in statements_in_parts(journal, past):
            for bet in statements:
                yield {**bet, **unit}


def events(journal: JournalReader, span: Span, evidence: bool, progress: Progress) -> Iterator[Reply]:
    """Events as the API shows them to staff, and so without any token's hash."""
    for record in _records(journal, span, progress):
        event = record.event
        if span.first <= event.round <= span.last:
            row = for_staff(event, SUPERVISOR if evidence else AUDITOR, detail=True) | {"hash": record.hash}
            yield {**row, "request_id": event.request["id"]} if event.request else row


def _records(journal: JournalReader, span: Span, progress: Progress) -> Iterator[Record]:
    """Each is checked against the chain."""
    after, until = journal.span_of_rounds(span.first, span.last)
    start, end = max(after, span.since.seq), min(until, span.until.seq)
    for seq in range(start, end, EVENTS_A_PAGE):
        yield from journal.records_between(seq, min(seq + EVENTS_A_PAGE, end))
        progress(_TASK, seq - start, end - start)
    for correction in journal.corrections_of(span.first, span.last):
        if max(until, span.since.seq) < correction.seq <= span.until.seq:
            yield from journal.records_between(correction.seq - 1, correction.seq)


def _rounds(journal: JournalReader, span: Span, progress: Progress) -> Iterator[PastRound]:
    first = max(span.first, span.since.rounds_ended + 1)
    last = min(span.last, span.until.rounds_ended, journal.newest_round())
    for number in range(first, last + 1):
        progress(_TASK, number - first, last + 1 - first)
        past = journal.round(number)
        if past is None:
            raise JournalError(f"round {number} is missing from the journal. Run `tableside verify`.")
        yield past

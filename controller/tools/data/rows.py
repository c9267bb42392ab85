"""Rounds, bets and events as rows. No read transaction stays open while a row is being written out."""

from collections.abc import Iterator
from dataclasses import dataclass

from controller.core.actors import SUPERVISOR, VIEWER
from controller.core.audience import for_staff
from controller.core.commands import Reply
from controller.core.events import HELD_STATUS
from controller.core.history import PastRound
from controller.core.statements import BetStatement, Statement
from controller.journal.reader import JournalReader
from controller.journal.records import JournalError

EVENTS_A_PAGE = 100

ROUND_COLUMNS = (
    f"round status result corrected opened_at croupier bets staked paid {HELD_STATUS} currency".split()
)
BET_COLUMNS = "round id player on stake amount choice status payout currency".split()


@dataclass(frozen=True)
class Span:
    """Of round numbers, with both ends."""

    first: int
    last: int


def rounds(journal: JournalReader, span: Span) -> Iterator[Reply]:
    for past, currency, statements in _rounds_with_bets(journal, span):
        stood = [bet for bet in statements if bet["status"] != "withdrawn"]
        yield {
            **past.summary(),
            "bets": len(stood),
            "staked": sum(bet["amount"] for bet in stood),
            "paid": None if past.status == "open" else sum(bet["payout"] or 0 for bet in stood),
            HELD_STATUS: sum(bet["amount"] for bet in stood if bet["status"] == HELD_STATUS),
            "currency": currency,
        }


def bets(journal: JournalReader, span: Span) -> Iterator[Reply]:
    for _, currency, statements in _rounds_with_bets(journal, span):
        for bet in statements:
            yield {**bet, "currency": currency}


def events(journal: JournalReader, span: Span, evidence: bool) -> Iterator[Reply]:
    """As the API shows them to staff, so with no token's hash, and each checked against the chain."""
    head = journal.head()[0]
    seq = (journal.first_seq_of(span.first) or head + 1) - 1 if span.first else 0
    while page := list(journal.records_after(seq, min(EVENTS_A_PAGE, head - seq))):
        seq = page[-1].seq
        for record in page:  # to the very end, where an early round may have been corrected
            event = record.event
            if span.first <= event.round <= span.last:
                row = for_staff(event, SUPERVISOR if evidence else VIEWER, detail=True) | {
                    "hash": record.hash
                }
                yield {**row, "request_id": event.request["id"]} if event.request else row


def _rounds_with_bets(
    journal: JournalReader, span: Span
) -> Iterator[tuple[PastRound, str, list[BetStatement]]]:
    for number in range(max(1, span.first), min(journal.newest_round(), span.last) + 1):
        with journal.one_moment():
            past = journal.round(number)
            if past is None:
                raise JournalError(f"round {number} is missing from the journal. Run `tableside verify`.")
            statement = Statement(journal, past)
            statements = [statement.describe(bet) for _, bet in journal.bets_of(number)]
            currency = journal.stored_rules_of(number)["currency"]
        yield past, currency, statements

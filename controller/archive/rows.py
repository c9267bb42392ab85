"""Rounds, bets and events as rows. No read transaction stays open while a row is being written out."""

from collections.abc import Iterator
from dataclasses import dataclass

from controller.api.audience import for_staff
from controller.journal.reader import JournalReader
from controller.journal.records import JournalError
from controller.journal.statements import Statement
from controller.table.events import SUPERVISOR, Reply
from controller.table.history import PastRound

EVENTS_A_PAGE = 100

ROUND_COLUMNS = "round status result corrected opened_at croupier bets staked paid in_prison currency".split()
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
            "in_prison": sum(bet["amount"] for bet in stood if bet["status"] == "in_prison"),
            "currency": currency,
        }


def bets(journal: JournalReader, span: Span) -> Iterator[Reply]:
    for _, currency, statements in _rounds_with_bets(journal, span):
        for bet in statements:
            yield {**bet, "currency": currency}


def events(journal: JournalReader, span: Span, evidence: bool) -> Iterator[Reply]:
    """As the API shows them to staff, so with no token's hash, and each checked against the chain."""
    head = journal.head()[0]
    query = "SELECT first_seq - 1 FROM rounds WHERE round = ?"
    seq = (journal.db.execute(query, (span.first,)).fetchone() or [head])[0] if span.first else 0
    while page := list(journal.records_after(seq, min(EVENTS_A_PAGE, head - seq))):
        seq = page[-1].seq
        for record in page:  # to the very end, where an early round may have been corrected
            if span.first <= record.event["round"] <= span.last:
                row = for_staff(record, SUPERVISOR if evidence else "viewer", detail=True)
                request = record.event.get("request")
                yield {**row, "request_id": request["id"]} if request else row


def _rounds_with_bets(journal: JournalReader, span: Span) -> Iterator[tuple[PastRound, str, list[Reply]]]:
    (newest,) = journal.db.execute("SELECT coalesce(max(round), 0) FROM rounds").fetchone()
    for number in range(max(1, span.first), min(newest, span.last) + 1):
        journal.db.execute("BEGIN")
        past = journal.round(number)
        if past is None:
            raise JournalError(f"round {number} is missing from the journal. Run `tableside verify`.")
        statement = Statement(journal, past)
        statements = [statement.describe(bet) for _, bet in journal.bets_of(number)]
        currency = journal.house_rules_of(number).currency
        journal.db.rollback()
        yield past, currency, statements

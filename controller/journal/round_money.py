"""What a finished round has come to by now, with the stakes that it held over or found held."""

from functools import cache
from typing import Annotated, TypedDict

from msgspec import Meta

from controller.core.events import HELD_STATUS, HeldStake
from controller.core.money.corrections import stakes_held_before
from controller.core.money.history import PastRound, held_stake_end
from controller.core.money.rules import FREED, PayoutRule
from controller.core.money.settlement import in_order, settle
from controller.journal.reader import JournalReader

STAKES_LISTED = 1000


class JudgedStake(HeldStake):
    status: Annotated[
        str, Meta(description=f"`{HELD_STATUS}`, `freed`, `forfeited`, or `half` if the table closed.")
    ]
    payout: int | None
    ended_in: Annotated[int | None, Meta(description="The round that judged it, or the last before closing.")]


class RoundMoney(TypedDict):
    staked: int
    paid: Annotated[
        int, Meta(description="On the round's own bets, without what its held stakes got back later.")
    ]
    paid_later: Annotated[int, Meta(description="On its own held stakes.")]
    freed: Annotated[int, Meta(description="What it gave back of earlier rounds' held stakes.")]
    held: list[JudgedStake]
    held_count: Annotated[int, Meta(description="More than are listed, if there are very many.")]


def money_of_round(journal: JournalReader, past: PastRound, player: str | None) -> RoundMoney:
    """For everyone, or for one player."""
    number = past.number
    staked, paid = _staked_and_paid(journal, past, player)
    stakes = _held_stakes(journal, past, player)
    own = [stake for stake in stakes if stake["round"] == number]
    freed = [stake for stake in stakes if (stake["status"], stake["ended_in"]) == (FREED.status, number)]
    return {
        "staked": staked,
        "paid": paid,
        "paid_later": sum(stake["payout"] or 0 for stake in own),
        "freed": sum(stake["amount"] for stake in freed),
        "held": stakes[:STAKES_LISTED],
        "held_count": len(stakes),
    }


def _staked_and_paid(journal: JournalReader, past: PastRound, player: str | None) -> tuple[int, int]:
    if player is None and not past.corrected:  # the record still stands, and a crowd's bets are slow to read
        return journal.recorded_totals(past.number)
    book, rules = journal.book_of(past.number, player), journal.rules_of(past.number)
    stakes = book.stakes()
    payouts = settle(rules, book, past.result, past.number).payouts if past.result else stakes
    return sum(stakes.values()), sum(payouts.values())


def _held_stakes(journal: JournalReader, past: PastRound, player: str | None) -> list[JudgedStake]:
    rules = journal.rules_of(past.number)
    held = stakes_held_before(journal, rules, past.number)
    if past.result and rules.keeps_held_stakes(past.result):
        held += settle(rules, journal.choices_in(past.number), past.result, past.number).held

    @cache
    def end_of(placed_in: int, position: str) -> tuple[PayoutRule, int | None]:
        return held_stake_end(journal, journal.rules_of(placed_in), placed_in, position)

    def describe(stake: HeldStake) -> JudgedStake:
        payout_rule, ended_in = end_of(stake["round"], stake["on"])
        payout = payout_rule.paid_on(stake["amount"]) if ended_in else None
        return {**stake, "status": payout_rule.status, "payout": payout, "ended_in": ended_in}

    return [describe(stake) for stake in in_order(held) if player in (None, stake["player"])]

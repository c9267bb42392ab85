"""Works out what changing a finished round's result does to each player."""

from typing import NamedTuple

from controller.core.events import Amounts, HeldStake, Outcome, RoundCorrected
from controller.core.money.history import History, held_stake_outcome_since, total_paid
from controller.core.money.rules import HELD, AnyRules
from controller.core.money.settlement import in_order, settle
from controller.core.refusal import Refusal


class CorrectionFigures(NamedTuple):
    """A correction's sums. A large round's take long, so the API works them out and the table checks."""

    round: int
    result: Outcome | None
    previous: Outcome | None
    reversed: Amounts
    payouts: Amounts
    still_held: list[HeldStake]
    last_correction: int  # the record that was the newest correction of any round
    unsettled: set[str]  # positions of stakes that were still held, under either result

    def are_current(self, history: History) -> bool:
        rules = history.rules_of(self.round)
        return self.last_correction == history.last_correction() and all(
            held_stake_outcome_since(history, rules, self.round, position) is HELD
            for position in self.unsettled
        )

    def event(self, held: list[HeldStake], by: str, reason: str) -> RoundCorrected:
        """`held` is what is held now."""
        return RoundCorrected(
            round=self.round,
            by=by,
            reason=reason,
            result=self.result,
            previous=self.previous,
            reversed=self.reversed,
            payouts=self.payouts,
            held=in_order([*self.still_held, *(stake for stake in held if stake["round"] > self.round)]),
        )


def work_out(history: History, number: int, stated: Outcome | None) -> CorrectionFigures:
    """A `stated` result of None voids the round."""
    past = history.round(number)
    if past is None:
        raise unknown_round(number)
    check_not_archived(history, number)
    if past.status == "open":
        raise Refusal("round_open", f"Round {number} is still being played: finish or void it first.")
    rules = history.rules_of(number)
    try:
        result = None if stated is None else _outcome(rules, stated)
    except ValueError as error:
        raise Refusal("bad_result", f"That result is impossible: {error}.", 422) from None
    if result == past.result:
        raise Refusal("no_change", f"Round {number} already stands that way.")

    book, held_then = history.book_of(number), stakes_held_before(history, rules, number)
    before, was_held = total_paid(history, rules, number, book, held_then, past.result)
    after, still_held = total_paid(history, rules, number, book, held_then, result)
    changed = sorted(player for player in {*before, *after} if before[player] != after[player])
    return CorrectionFigures(
        round=number,
        result=result,
        previous=past.result,
        reversed={player: before[player] for player in changed},
        payouts={player: after[player] for player in changed},
        still_held=still_held,
        last_correction=history.last_correction(),
        unsettled={stake["on"] for stake in (*was_held, *still_held)},
    )


def check_not_archived(history: History, number: int) -> None:
    if file := history.archive_of(number):
        raise Refusal(
            "archived",
            f"Round {number} is sealed in the archive {file}, and can no longer be corrected. "
            "Make any amends to its players through the platform.",
        )


def _outcome(rules: AnyRules, stated: Outcome) -> Outcome:
    result = rules.outcome(stated)
    for key in sorted(stated.keys() - {"pocket", "cards"}):
        if key not in result:
            raise ValueError(f"in this game a result has no {key}")
        if stated[key] != result[key]:
            raise ValueError(f"those cards make the {key} {result[key]!r}, not {stated[key]!r}")
    return result


def unknown_round(number: int) -> Refusal:
    return Refusal("unknown_round", f"There is no round {number}.", 404)


def stakes_held_before(history: History, rules: AnyRules, number: int) -> list[HeldStake]:
    """What was held when that round began."""
    held: list[HeldStake] = []
    for past in history.rounds_from(number - 1, backwards=True):
        if past.closed_after or (past.result and not rules.keeps_held_stakes(past.result)):
            break
        if past.result:
            chosen = history.choices_in(past.number)  # no stake is held unless its player chose that
            held += settle(history.rules_of(past.number), chosen, past.result, past.number).held
    return held

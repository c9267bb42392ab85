"""Works out what changing a finished round's result does to each player."""

from controller.core.events import HeldStake, Outcome, RoundCorrected
from controller.core.history import History, paid_by_now
from controller.core.refusal import Refusal
from controller.core.rules import AnyRules
from controller.core.settlement import in_order, settle


def work_out(
    history: History, held: list[HeldStake], number: int, stated: Outcome | None, by: str, reason: str
) -> RoundCorrected:
    """`held` is what is held now. A `stated` result of None voids the round."""
    past = history.round(number)
    if past is None:
        raise unknown_round(number)
    if past.status == "open":
        raise Refusal("round_open", f"Round {number} is still being played: finish or void it first.")
    rules = history.rules_of(number)
    try:
        result = None if stated is None else rules.outcome(stated)
    except ValueError as error:
        raise Refusal("bad_result", f"That result is impossible: {error}.", 422) from None
    if result == past.result:
        raise Refusal("no_change", f"Round {number} already stands that way.")

    book, held_then = history.book_of(number), _held_before(history, rules, number)
    before, _ = paid_by_now(history, rules, number, book, held_then, past.result)
    after, still_held = paid_by_now(history, rules, number, book, held_then, result)
    changed = sorted(player for player in {*before, *after} if before[player] != after[player])
    return RoundCorrected(
        round=number,
        by=by,
        reason=reason,
        result=result,
        previous=past.result,
        reversed={player: before[player] for player in changed},
        payouts={player: after[player] for player in changed},
        held=in_order([*still_held, *(stake for stake in held if stake["round"] > number)]),
    )


def unknown_round(number: int) -> Refusal:
    return Refusal("unknown_round", f"There is no round {number}.", 404)


def _held_before(history: History, rules: AnyRules, number: int) -> list[HeldStake]:
    held: list[HeldStake] = []
    for past in history.rounds_from(number - 1, backwards=True):
        if past.closed_after or (past.result and not rules.keeps_held_stakes(past.result)):
            break
        if past.result:
            chosen = history.choices_in(past.number)  # no stake is held unless its player chose that
            held += settle(history.rules_of(past.number), chosen, past.result, past.number).held
    return held

"""Works out what changing a finished round's result does to each player."""

from collections import Counter
from typing import Literal, TypedDict

from controller.games.roulette import frees, is_zero
from controller.games.rules import Outcome
from controller.table.book import Book
from controller.table.events import Refusal, Reply
from controller.table.history import History
from controller.table.ledger import Ledger
from controller.table.settlement import PrisonStake, by_player, halves, in_order, settle

Fate = Literal["in_prison", "freed", "forfeited", "halved"]


class Correction(TypedDict):
    result: Outcome | None
    previous: Outcome | None
    reversed: dict[str, int]  # taken back from each player whose payout changes
    payouts: dict[str, int]  # paid to them in its place
    prison: list[PrisonStake]  # all that is in prison afterwards


def work_out(history: History, prison: list[PrisonStake], number: int, stated: Outcome | None) -> Correction:
    """`prison` is what is in prison now. A `stated` result of None voids the round."""
    past = history.round(number)
    if past is None:
        raise Refusal("unknown_round", f"There is no round {number}.", 404)
    if past.status == "open":
        raise Refusal("round_open", f"Round {number} is still being played: finish or void it first.")
    try:
        result = None if stated is None else history.rules_of(number).outcome(stated)
    except ValueError as error:
        raise Refusal("bad_result", f"That result is impossible: {error}.", 422) from None
    if result == past.result:
        raise Refusal("no_change", f"Round {number} already stands that way.")

    book, held = history.book_of(number), _prison_before(history, number)
    before, _ = _follow(history, number, book, held, past.result)
    after, still_held = _follow(history, number, book, held, result)
    changed = sorted(player for player in {*before, *after} if before[player] != after[player])
    return {
        "result": result,
        "previous": past.result,
        "reversed": {player: before[player] for player in changed},
        "payouts": {player: after[player] for player in changed},
        "prison": in_order([*still_held, *(stake for stake in prison if stake["round"] > number)]),
    }


def summarise(correction: Correction, ledger: Ledger) -> Reply:
    """Who gains and who loses, and the balance that each is left with."""
    held = by_player(correction["prison"])
    changes = []
    for player in sorted({*correction["payouts"], *held, *ledger.balances["prison"]}):
        change = correction["payouts"].get(player, 0) - correction["reversed"].get(player, 0)
        prison_change = held.get(player, 0) - ledger.balance("prison", player)
        if change or prison_change:
            balance = ledger.balance("free", player) + change
            changes.append(
                {"player": player, "change": change, "prison_change": prison_change, "balance": balance}
            )
    return {"result": correction["result"], "previous": correction["previous"], "changes": changes}


def fate_after(history: History, number: int, position: str) -> Fate:
    """What has become of a stake that was in prison there when round `number` ended."""
    for past in history.rounds_from(number):
        if past.number > number and past.status == "settled" and past.result and not is_zero(past.result):
            return "freed" if frees(position, past.result) else "forfeited"
        if past.closed_after:
            return "halved"
    return "in_prison"


def _prison_before(history: History, number: int) -> list[PrisonStake]:
    held: list[PrisonStake] = []
    for past in history.rounds_from(number - 1, backwards=True):
        if past.closed_after or (past.result and not is_zero(past.result)):
            break
        if past.result:
            held += history.chose_prison(past.number)
    return held


def _follow(
    history: History, number: int, book: Book, held: list[PrisonStake], result: Outcome | None
) -> tuple[Counter[str], list[PrisonStake]]:
    """All that this round's bets and the stakes `held` before it have paid by now, and what is still held."""
    if result is None:
        paid = Counter(book.stakes())
    else:
        settled = settle(history.rules_of(number), book, result, held, number)
        paid = Counter(settled["payouts"])
        paid.update(by_player(settled["freed"]))
        held = [*(held if is_zero(result) else []), *settled["imprisoned"]]
    fates = {position: fate_after(history, number, position) for position in {stake["on"] for stake in held}}

    def those(fate: Fate) -> list[PrisonStake]:
        return [stake for stake in held if fates[stake["on"]] == fate]

    paid.update(by_player(those("freed")))
    paid.update(halves(those("halved")))
    return paid, those("in_prison")

"""Taking and withdrawing bets, and players' choices."""

from collections import defaultdict
from typing import Literal, NotRequired, TypedDict

from controller.core import events
from controller.core.actors import PLAYER, Actor
from controller.core.events import BetSlip
from controller.core.money.history import KnownBet
from controller.core.money.rules import AnyRules, Wager, cost_of
from controller.core.refusal import Refusal
from controller.core.round.state import AnyState
from controller.core.round.table import AnyTable

MAX_BETS_A_ROUND = 2_000_000
MAX_BALANCE_TO_BET = 8 * 10**15  # leaves room under 2^53 for the largest possible win

REASONS = {
    "betting_closed": "Betting is closed.",
    "wrong_round": "That is not the round being played.",
    "wheel_not_heard": "The wheel has not been heard for a moment, so betting is paused.",
    "shoe_not_heard": "Input from the shoe is still being read, so play is paused.",
    "unknown_bet": "There is no such bet on this table.",
    "below_minimum": "That leaves less than the minimum on a position.",
    "above_maximum": "That puts more than the maximum on a position.",
    "above_round_maximum": "That is more than one player may stake in a round.",
    "insufficient_funds": "The balance is too small.",
    "balance_too_large": "The balance is too large to bet from: cash out first.",
    "too_many_bets": f"A round takes at most {MAX_BETS_A_ROUND:,} bets.",
    "id_conflict": "That id belongs to a different bet.",
    "withdrawn": "That id was withdrawn before its bet arrived.",
    "archived": "That id was used in that round, which has been archived since.",
}


class BetAnswer(TypedDict):
    id: str
    status: Literal["accepted", "refused"]
    reason: str | None
    message: NotRequired[str]


class Withdrawal(TypedDict):
    id: str
    status: Literal["withdrawn", "blocked"]
    amount: int


class Batch:
    """Judges bets in order, each as if those accepted before it were already on the table."""

    def __init__(self, state: AnyState) -> None:
        self._totals = state.book.totals
        self._free = state.ledger.balances["free"] if state.holds_balances else None
        self._staked = state.ledger.balances["staked"]
        self._bounds = state.rules.bounds
        self._round_max = state.house.limits.round_max
        self._room = MAX_BETS_A_ROUND - state.book.taken
        self._spent: dict[str, int] = {}
        self._added: defaultdict[str, dict[str, int]] = defaultdict(dict)  # as the book's totals

    def take_back(self, player: str, wager: Wager, stake: int) -> None:
        """Judges what follows as if this bet had been withdrawn."""
        self._spent[player] = self._spent.get(player, 0) - stake * wager.chip_count
        for position, chips in wager.chips:
            added = self._added[position]
            added[player] = added.get(player, 0) - stake * chips

    def short_position(self, player: str) -> str | None:
        """One on which the player would be left with less than the minimum."""
        for position, added in self._added.items():
            if 0 < self._totals[position].get(player, 0) + added.get(player, 0) < self._bounds[position][0]:
                return position
        return None

    def offer(self, player: str, wager: Wager, stake: int) -> str | None:
        """Accepts the bet, or says why not."""
        if self._room <= 0:
            return "too_many_bets"
        for position, chips in wager.chips:
            least, most = self._bounds[position]
            added = self._added[position]
            adds = stake * chips + added.get(player, 0)
            total = adds + self._totals[position].get(player, 0)
            if total < least or total > most:
                return "below_minimum" if total < least else "above_maximum"
        spent = self._spent.get(player, 0) + stake * wager.chip_count
        if self._round_max and self._staked.get(player, 0) + spent > self._round_max:
            return "above_round_maximum"
        if self._free is not None and not spent <= (free := self._free.get(player, 0)) <= MAX_BALANCE_TO_BET:
            return "insufficient_funds" if spent > free else "balance_too_large"

        self._room -= 1
        self._spent[player] = spent
        if wager.chip_count == 1:  # as nearly all are, and then the sum is at hand
            added[player] = adds
            return None
        for position, chips in wager.chips:
            added = self._added[position]
            added[player] = added.get(player, 0) + stake * chips
        return None


def take_bets(table: AnyTable, by: Actor, number: int, slips: list[BetSlip]) -> list[BetAnswer]:
    state: AnyState = table.state
    check_may_stake(state, by)
    closed = _why_closed(table, number)
    known = table.history.known_bets([slip["id"] for slip in slips])
    offer, wagers = Batch(state).offer, state.rules.wagers()
    accepted: dict[str, BetSlip] = {}
    results: list[BetAnswer] = []
    for slip in slips:
        bet_id, wager = slip["id"], wagers.get(slip["on"])
        if wager is None and (wager := state.rules.wager(slip["on"])):
            slip = {**slip, "on": wager.name}
        if bet_id in known:
            reason = _why_not_a_retry(state.rules, known[bet_id], number, slip)
        elif bet_id in accepted:
            reason = None if accepted[bet_id] == slip else "id_conflict"
        elif wager is None:
            reason = "unknown_bet"
        elif not (reason := closed or offer(slip["player"], wager, slip["stake"])):
            accepted[bet_id] = slip
        if reason:
            results.append({"id": bet_id, "status": "refused", "reason": reason, "message": REASONS[reason]})
        else:
            results.append({"id": bet_id, "status": "accepted", "reason": None})
    if accepted:
        table.emit(events.BetsAccepted(by=by.name, count=len(accepted), bets=list(accepted.values())))
    return results


def _why_not_a_retry(rules: AnyRules, bet: KnownBet, number: int, slip: BetSlip) -> str | None:
    if bet.archived:
        return "archived" if bet.round == number else "id_conflict"
    if bet.player is None:
        return "withdrawn"
    # The rules may have changed since, so that the table no longer knows this spelling.
    same_wager = bet.on in (slip["on"], rules.spell(slip["on"]))
    same = same_wager and (bet.round, bet.player, bet.stake) == (number, slip["player"], slip["stake"])
    return None if same else "id_conflict"


def withdraw(table: AnyTable, by: Actor, bet_id: str, only_block: bool) -> Withdrawal:
    bet = table.history.known_bets([bet_id]).get(bet_id)
    _check_not_archived(table, bet)
    if bet is None:
        table.emit(events.BetBlocked(bet=bet_id, by=by.name))
    if bet is None or bet.player is None:
        return {"id": bet_id, "status": "blocked", "amount": 0}
    _check_owner(by, bet)
    if only_block:
        raise Refusal("already_placed", "A bet with that id has arrived, and is left as it is.")
    if not bet.withdrawn:
        change_bets(table, by, bet.round, bet.player, [bet_id], [])
    amount = bet.stake * table.history.rules_of(bet.round).known_wager(bet.on).chip_count
    return {"id": bet_id, "status": "withdrawn", "amount": amount}


def change_bets(
    table: AnyTable, by: Actor, number: int, player: str, leaving: list[str], slips: list[BetSlip]
) -> None:
    """Withdraws some of a player's bets and places others, all or none."""
    state: AnyState = table.state
    if slips:
        check_may_stake(state, by)
    if reason := _why_closed(table, number):
        raise Refusal(reason, REASONS[reason])
    batch, standing = Batch(state), state.book.bets.get(player, {})
    changes: list[events.Event] = []
    for bet_id in dict.fromkeys(leaving):
        if bet_id not in standing:
            raise Refusal("not_standing", "A bet that was to be taken back is no longer on the table.")
        on, stake = standing[bet_id]
        withdrawn = state.rules.known_wager(on)
        batch.take_back(player, withdrawn, stake)
        amount = stake * withdrawn.chip_count
        changes.append(events.BetWithdrawn(bet=bet_id, player=player, on=on, amount=amount, by=by.name))
    ids = [slip["id"] for slip in slips]
    if len(set(ids)) < len(ids) or table.history.known_bets(ids):
        raise Refusal("id_conflict", REASONS["id_conflict"])
    placed: list[BetSlip] = []
    for slip in slips:
        wager = state.rules.wager(slip["on"])
        if wager is None:
            raise Refusal("unknown_bet", REASONS["unknown_bet"])
        if reason := batch.offer(player, wager, slip["stake"]):
            raise Refusal(reason, REASONS[reason])
        placed.append({**slip, "on": wager.name})
    if position := batch.short_position(player):
        raise Refusal("below_minimum", f"That would leave less than the minimum on {position}.")
    if placed:
        changes.append(events.BetsAccepted(by=by.name, count=len(placed), bets=placed))
    for change in changes:
        table.emit(change)


def decide(table: AnyTable, by: Actor, bet_id: str, choice: str) -> events.Decided:
    """A choice covers the player's whole total on the position that the bet names."""
    state: AnyState = table.state
    bet = table.history.known_bets([bet_id]).get(bet_id)
    _check_not_archived(table, bet)
    if bet is None or bet.player is None:
        raise unknown_bet(bet_id)
    _check_owner(by, bet)
    if not state.machine.allows(events.Decided) or bet.round != state.round:
        raise Refusal("too_late", "No choice is open on that bet now.")
    if table.device.has_unread_input:
        reason = f"{table.device.name}_not_heard"
        raise Refusal(reason, REASONS[reason])
    if bet.withdrawn or choice not in state.rules.choices(bet.on, state.known_outcome):
        raise Refusal("no_such_choice", f"That bet cannot choose {choice}.")
    if made := state.book.choices[bet.on].get(bet.player):
        raise Refusal("already_decided", f"The choice on {bet.on} is already {made}.")
    total = state.book.total(bet.on, bet.player)
    cost = cost_of(choice, total)
    if cost:
        check_may_stake(state, by)
    if cost and state.holds_balances and cost > state.ledger.balance("free", bet.player):
        raise Refusal("insufficient_funds", REASONS["insufficient_funds"])
    decision = events.Decided(
        bet=bet_id, player=bet.player, on=bet.on, choice=choice, amount=total, cost=cost, by=by.name
    )
    table.emit(decision)
    if not state.open_choices:
        table.close_decisions("all_decided")
    return decision


def check_may_stake(state: AnyState, by: Actor) -> None:
    """The table cannot see an operator's wallet, so only a platform can vouch that a stake has been paid."""
    if by.role == PLAYER and not state.holds_balances:
        message = (
            "This table plays from the operator's wallet, so a player bets and raises through its bridge."
        )
        raise Refusal("use_the_bridge", message, 403)


def unknown_bet(bet_id: str) -> Refusal:
    return Refusal("unknown_bet", f"There is no bet {bet_id!r}.", 404)


def _check_not_archived(table: AnyTable, bet: KnownBet | None) -> None:
    if bet and bet.archived:
        file = table.history.archive_of(bet.round)
        raise Refusal("archived", f"That id was used in round {bet.round}, which is archived in {file}.")


def _check_owner(by: Actor, bet: KnownBet) -> None:
    if not by.may_see(bet.player):
        raise unknown_bet(bet.id)


def _why_closed(table: AnyTable, number: int) -> str | None:
    if not table.state.machine.allows(events.BetsAccepted):
        return "betting_closed"
    if number != table.state.round:
        return "wrong_round"
    return None if table.device.is_steady(table.now) else f"{table.device.name}_not_heard"

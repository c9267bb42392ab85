"""What each bet of a round has come to, worked out from the round as it stands now."""

from fractions import Fraction

from controller.games.rules import HALF_BACK, RAISE, Outcome
from controller.journal.reader import JournalReader
from controller.table.corrections import fate_after
from controller.table.events import Reply
from controller.table.history import KnownBet, PastRound


class Statement:
    def __init__(self, journal: JournalReader, past: PastRound) -> None:
        self._journal = journal
        self._past = past
        self._rules = journal.rules_of(past.number)

    def describe(self, bet: KnownBet) -> Reply:
        """`amount` is all that the bet cost. `payout` is all that came back, and null until that is known."""
        choice = None if bet.withdrawn else self._journal.choice_on(bet)
        amount = bet.stake * self._rules.known_wager(bet.on).chip_count * (2 if choice == RAISE else 1)
        status, payout = self._judge(bet, choice, amount)
        facts = {"id": bet.id, "round": bet.round, "player": bet.player, "on": bet.on, "stake": bet.stake}
        return {**facts, "amount": amount, "choice": choice, "status": status, "payout": payout}

    def _judge(self, bet: KnownBet, choice: str | None, amount: int) -> tuple[str, int | None]:
        if bet.withdrawn:
            return "withdrawn", amount
        if self._past.status == "open":
            return "accepted", None
        if self._past.result is None:
            return "void", amount
        return self._settled(bet, self._past.result, choice, amount)

    def _settled(
        self, bet: KnownBet, result: Outcome, choice: str | None, amount: int
    ) -> tuple[str, int | None]:
        returns = Fraction(0)
        for position, chips in self._rules.known_wager(bet.on).chips:
            terms = self._rules.terms(position, result, choice)
            fate = fate_after(self._journal, bet.round, position) if terms.imprisoned else None
            if terms == HALF_BACK or fate == "halved":
                return "half", self._share_of_half(bet)
            if fate:
                return fate, {"in_prison": None, "freed": amount, "forfeited": 0}[fate]
            returns += terms.returns * chips
        payout = int(returns * bet.stake)
        return "lost" if not payout else "push" if payout == amount and "cards" in result else "won", payout

    def _share_of_half(self, bet: KnownBet) -> int:
        """A player's total is halved once, so the shares must add up to that and no more."""
        before = self._journal.staked_before(bet)
        return HALF_BACK.paid_on(before + bet.stake) - HALF_BACK.paid_on(before)

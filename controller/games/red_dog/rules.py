"""What Red Dog pays."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NotRequired

from controller.core.events import Outcome
from controller.core.money.rules import LOSES, RAISE, PayoutRule, Rules, Wager
from controller.games.cards.deck import RANKS, Hand, rank, stated_cards
from controller.games.red_dog.settings import RedDogSettings

WAGERS = {"ante": Wager.on("ante")}


class RedDogHand(Hand):
    raises_returned: NotRequired[bool]  # they were made on a wrong spread, or with the third card in view


def spread(cards: Sequence[str]) -> int:
    """The number of ranks between the first two cards: 0 if they are consecutive, -1 for a pair."""
    return abs(rank(cards[0]) - rank(cards[1])) - 1


def is_complete(cards: Sequence[str]) -> bool:
    return len(cards) >= 2 and len(cards) == (2 if spread(cards) == 0 else 3)


class RedDog(Rules[RedDogSettings]):
    def wagers(self) -> dict[str, Wager]:
        return WAGERS

    def choices(self, position: str, known_outcome: Outcome) -> tuple[str, ...]:
        cards = known_outcome["cards"]
        return ("call", RAISE) if len(cards) == 2 and spread(cards) > 0 else ()

    def payout_rule(self, position: str, outcome: Outcome, choice: str | None) -> PayoutRule:
        ante = self._ante_terms(outcome["cards"])
        if choice != RAISE:
            return ante
        # A raise that was not fairly on offer just goes back.
        stands = spread(outcome["cards"]) > 0 and not outcome.get("raises_returned")
        return PayoutRule(ante.status, ante.returns + (ante.returns if stands else 1))

    def _ante_terms(self, cards: Sequence[str]) -> PayoutRule:
        gap, pays = spread(cards), self.settings.pays
        if gap <= 0:
            trips = gap < 0 and rank(cards[2]) == rank(cards[0])
            return PayoutRule.win(pays.three_of_a_kind) if trips else PayoutRule.push()
        low, high = sorted(map(rank, cards[:2]))
        if not low < rank(cards[2]) < high:
            return LOSES
        odds = {1: pays.spread_1, 2: pays.spread_2, 3: pays.spread_3}.get(gap, pays.spread_4_or_more)
        return PayoutRule.win(odds)

    def outcome(self, stated: Outcome) -> Outcome:
        cards = stated_cards(stated, self.settings.decks)
        if not is_complete(cards):
            raise ValueError("a hand has two cards if they are consecutive, and otherwise three")
        return {"cards": cards}

    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        # Suits are equal, so one suit stands for all the cards of a rank.
        for first, second in product(RANKS, repeat=2):
            two = [first + "S", second + "S"]
            hands = [two] if is_complete(two) else [[*two, third + "S"] for third in RANKS]
            yield [({"cards": hand}, self._chance_of(hand)) for hand in hands]

    def seen_when_choosing(self, outcome: Outcome) -> Outcome:
        return {"cards": outcome["cards"][:2]}

    def _chance_of(self, hand: list[str]) -> Fraction:
        chance, decks = Fraction(1), self.settings.decks
        for dealt, card in enumerate(hand):
            chance *= Fraction(4 * decks - hand[:dealt].count(card), 52 * decks - dealt)
        return chance

"""What Red Dog pays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from controller.games.rules import LOSES, RAISE, Outcome, Rules, Terms, Wager
from controller.games.settings import Limits, RedDogSettings

RANKS = "23456789TJQKA"
SUITS = "SHDC"
ANTE = Wager("ante", "ante", (("ante", 1),), 1)


def rank(card: str) -> int:
    return RANKS.index(card[0])


def spread(cards: Sequence[str]) -> int:
    """The number of ranks between the first two cards: 0 if they are consecutive, -1 for a pair."""
    return abs(rank(cards[0]) - rank(cards[1])) - 1


def is_complete(cards: Sequence[str]) -> bool:
    return len(cards) >= 2 and len(cards) == (2 if spread(cards) == 0 else 3)


def parse_card(text: object) -> str:
    card = str(text).strip().upper().replace("10", "T")
    if len(card) != 2 or card[0] not in RANKS or card[1] not in SUITS:
        raise ValueError(f'{text!r:.20} is no card: write rank then suit, such as "QS" or "TH"')
    return card


class RedDog(Rules):
    def __init__(self, settings: RedDogSettings, limits: Limits) -> None:
        self._decks = settings.decks
        self._pays = settings.pays
        self._limits = (limits.outside_min, limits.outside_max)

    def wager(self, name: str) -> Wager | None:
        return ANTE if name.strip().lower() == "ante" else None

    def wagers(self) -> list[Wager]:
        return [ANTE]

    def limits(self, position: str) -> tuple[int, int]:
        return self._limits

    def choices(self, position: str, so_far: Outcome) -> tuple[str, ...]:
        cards = so_far["cards"]
        return ("call", RAISE) if len(cards) == 2 and spread(cards) > 0 else ()

    def terms(self, position: str, outcome: Outcome, choice: str | None) -> Terms:
        cards = outcome["cards"]
        stakes = 2 if choice == RAISE else 1
        gap = spread(cards)
        if gap <= 0:
            # Only a correction leaves a raise on such a hand. It was never on offer, so it just goes back.
            trips = gap < 0 and rank(cards[2]) == rank(cards[0])
            return Terms(Fraction(stakes + (self._pays.three_of_a_kind if trips else 0)))
        low, high = sorted(map(rank, cards[:2]))
        if not low < rank(cards[2]) < high:
            return LOSES
        pays = self._pays
        odds = {1: pays.spread_1, 2: pays.spread_2, 3: pays.spread_3}.get(gap, pays.spread_4_or_more)
        return Terms(Fraction(stakes * (odds + 1)))

    def outcome(self, stated: Outcome) -> Outcome:
        if set(stated) != {"cards"} or not isinstance(stated["cards"], list):
            raise ValueError('a Red Dog result lists its cards, such as {"cards": ["2S", "TH", "5D"]}')
        cards = [parse_card(card) for card in stated["cards"]]
        if not is_complete(cards):
            raise ValueError("a hand has two cards if they are consecutive, and otherwise three")
        if max(Counter(cards).values()) > self._decks:
            raise ValueError("that hand holds more copies of a card than the shoe does")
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
        chance = Fraction(1)
        for dealt, card in enumerate(hand):
            chance *= Fraction(4 * self._decks - hand[:dealt].count(card), 52 * self._decks - dealt)
        return chance

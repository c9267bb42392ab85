"""Cards, and the codes printed on them. Nothing here is shared with the drivers, so they check each other."""

import random

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K")
SUIT_DIGITS = {"S": 1, "H": 2, "C": 3, "D": 4}
CARDS = tuple(rank + suit for suit in SUIT_DIGITS for rank in RANKS)

DIGIT_CODES = {card: str(SUIT_DIGITS[card[1]] * 1000 + (RANKS.index(card[0]) + 1) * 10) for card in CARDS}
LETTER_CODES = {card: card[1].replace("S", "A") + DIGIT_CODES[card][1:3] for card in CARDS}


class Shoe:
    """One or more shuffled decks."""

    def __init__(self, decks: int = 1, seed: int | None = 0) -> None:
        self._decks = decks
        self._random = random.Random(seed)
        self._cards: list[str] = []
        self.shuffle()

    def __len__(self) -> int:
        return len(self._cards)

    def shuffle(self) -> None:
        self._cards = list(CARDS) * self._decks
        self._random.shuffle(self._cards)

    def draw(self) -> str:
        """The next card. An empty shoe is shuffled first."""
        if not self._cards:
            self.shuffle()
        return self._cards.pop()

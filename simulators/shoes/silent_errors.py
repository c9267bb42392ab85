"""Reading errors that give no sign. Each message is well formed, so only a look at the cards shows them."""

from random import Random
from typing import Literal, get_args

from simulators.shoes.deck import CARDS, DIGIT_CODES

SilentError = Literal["missed", "flipped", "read_twice", "quick_twin"]
SILENT_ERRORS: tuple[SilentError, ...] = get_args(SilentError)


def cards_read(error: SilentError, card: str, previous: str | None, random: Random) -> list[str]:
    """What a reader reports, all in one instant, when `card` is drawn after `previous`."""
    match error:
        case "missed":
            return []
        case "flipped":
            return [random.choice([other for other in CARDS if _bits_apart(card, other) == 1])]
        case "read_twice":  # the previous card passes the reader again, as the croupier makes room
            return [card, previous or card]
        case "quick_twin":  # two copies of the card really are drawn, and look like one double scan
            return [card, card]


def _bits_apart(card: str, other: str) -> int:
    one, two = (int.from_bytes(DIGIT_CODES[each].encode()) for each in (card, other))
    return (one ^ two).bit_count()

"""What the bytes inside a frame mean, and what people are told of them."""

from typing import NamedTuple

from drivers.readings import DeviceFault, Notice, Side, Verdict, Winner
from drivers.shoes.cards import RANKS

WITHHELD = 0x80
SETS_THE_BURN = 4
BURNT = (5, 2)
ABANDONED = 7
BANKER_WITH_SIX = 5
OVERDRAW, BUTTON = 2, 3  # errors

_SIDES: dict[int, Side] = {0: "player", 1: "banker"}
_SUITS = {1: "D", 2: "C", 3: "S", 4: "H"}
_WINNERS: dict[int, Winner] = {1: "player", 2: "tie", 4: "banker", BANKER_WITH_SIX: "banker"}


class Unknown(Exception):
    """A frame with a good checksum says something that no known shoe says."""


class Place(NamedTuple):
    side: Side
    number: int  # that side's first, second or third card


def halves(byte: int) -> tuple[int, int]:
    """Bits 6 to 4, and bits 3 to 0."""
    return byte >> 4 & 7, byte & 15


def place_in(byte: int) -> Place:
    side, number = halves(byte)
    if side not in _SIDES or not 1 <= number <= 3:
        raise Unknown
    return Place(_SIDES[side], number)


def card_in(byte: int) -> str | None:
    """None if the shoe withholds it."""
    suit, rank = halves(byte)
    if (suit, rank) == halves(WITHHELD):
        return None
    if suit not in _SUITS or not 1 <= rank <= len(RANKS):
        raise Unknown
    return RANKS[rank - 1] + _SUITS[suit]


def verdict_in(byte: int) -> Verdict:
    winner, pairs = halves(byte)
    if winner not in _WINNERS or pairs > 3:
        raise Unknown
    return Verdict(_WINNERS[winner], bool(pairs & 1), bool(pairs & 2), with_six=winner == BANKER_WITH_SIX)


def error_in(byte: int) -> int:
    return byte & 0x3F  # bit 6 says only that another error was already raised


RESTARTED = DeviceFault(
    "shoe_restarted",
    "The shoe restarted in the middle of a hand, usually because it lost power.",
    "Check its power lead, clear the cards from the table, then resume.",
)
HAND_ABANDONED = DeviceFault(
    "hand_abandoned",
    "The hand was abandoned at the shoe before it had a result.",
    "Find out who ended it and why, clear the cards from the table, then resume.",
)

_PUSHED_BACK = Notice(
    "shoe_card_pushed_back",
    "A card was pushed back into the shoe. Call the supervisor, draw it right out, and clear the error.",
)
_ERRORS = {
    1: Notice(
        "shoe_card_unread",
        "The shoe could not read a card. Leave that card out, and call the supervisor to clear the error.",
    ),
    OVERDRAW: Notice(
        "shoe_overdraw",
        "A card too many was drawn. Keep it apart from the hand, and call the supervisor to clear the error.",
    ),
    BUTTON: Notice(
        "shoe_button", "A button on the shoe was pressed out of turn. Clear the error, and carry on."
    ),
    4: _PUSHED_BACK,
    5: _PUSHED_BACK,
    6: Notice(
        "shoe_wrong_cards",
        "A card has a code that the shoe is not set for, so it may be foreign. Call the supervisor.",
    ),
    7: Notice(
        "shoe_slow_draw",
        "A card stayed too long in the mouth of the shoe. Draw it right out, and clear the error.",
    ),
}

STARTED = Notice("shoe_started", "The shoe started. If nobody touched it, check its power lead.")
KEY_TURNED = Notice("shoe_key", "The shoe's key was turned. If no supervisor did that, close the table.")
DRAWN_OUTSIDE_PLAY = Notice(
    "shoe_card_outside_play",
    "A card was drawn while the shoe was locked or being set up. Discard it, and turn the key back to play.",
)
MESSAGES_LOST = Notice("shoe_messages_lost", "Messages from the shoe were lost. Check its cable.")
LINE_NOISE = Notice(
    "shoe_line_noise", "The shoe's line carried bytes that made no message. Check its cable and shoe.baud."
)


def error_notice(number: int) -> Notice:
    unknown = f"The shoe raised error {number}, which is not known. Call the supervisor to read its display."
    return _ERRORS.get(number) or Notice("shoe_error", unknown)


def setting_changed(data: bytes) -> Notice:
    text = data.decode() if data.isalnum() else data.hex(" ").upper()
    return Notice("shoe_setting", f"A setting of the shoe was changed ({text}). Check that this was allowed.")


def unknown_message(text: str) -> Notice:
    return Notice("shoe_message", f"The shoe sent a message that is not known: {text}")

"""An Angel Eye shoe, as what it sends. It runs baccarat by its own rules, and shares nothing with the driver.

Like the scanners, it does no I/O and reads no clock, and its methods return the reads that a host would get.
"""

import random
from collections.abc import Mapping
from typing import Literal, get_args

from simulators.shoes.deck import DIGIT_CODES, RANKS
from simulators.shoes.scanners import Fault, cut_up

Dialect = Literal["withheld", "open"]  # a card's value comes at the end of the hand, or as it is drawn
DIALECTS: tuple[Dialect, ...] = get_args(Dialect)

Mishap = Literal[
    # These happen at once.
    "restart",
    "abandon",
    "cut_card",
    "key",
    "setting",
    "locked_draw",
    "unknown_message",
    "line_noise",
    # These are errors, which last until `clear`, or until the next card is drawn.
    "unreadable",
    "button",
    "pushed_back",
    "wrong_cards",
    "slow_draw",
    # These spoil the next message.
    "cut_frame",
    "bad_checksum",
    "lost_message",
    # These happen as the hand ends.
    "wrong_verdict",
    "overdraw_dropped",
    "overdraw_kept",
]
MISHAPS: tuple[Mishap, ...] = get_args(Mishap)
ERRORS = {"unreadable": 1, "button": 3, "pushed_back": 4, "wrong_cards": 6, "slow_draw": 7}
ON_THE_LINE = ("cut_frame", "bad_checksum", "lost_message")
AT_THE_END = ("wrong_verdict", "overdraw_dropped", "overdraw_kept")

COPIES = 3
WITHHELD = 0x80
PLAYER, BANKER = 0x80, 0x90


def encode(sequence: int, kind: str, data: bytes = b"") -> bytes:
    body, checksum = f"{sequence}{kind}".encode() + data + b"\x03", 0
    for byte in body:
        checksum ^= byte
    return b"\x05%b%02X" % (body, checksum)


def _code(card: str) -> int:
    return 0x90 + 0x10 * "DCSH".index(card[1]) + RANKS.index(card[0]) + 1


def _pips(card: str) -> int:
    return min(RANKS.index(card[0]) + 1, 10)


def _score(cards: list[str]) -> int:
    return sum(map(_pips, cards)) % 10


class AngelEyeShoe:
    """The seed picks its dialect and other habits, unless `dialect` is set afterwards."""

    usb_id = None

    def __init__(self, seed: int | None = 0, codes: Mapping[str, str] = DIGIT_CODES) -> None:
        self._random = random.Random(seed)
        self.dialect: Dialect = self._random.choice(DIALECTS)
        self._names_a_six = self._random.random() < 0.5
        self.hand: list[str] = []  # in the order drawn
        self.burns_left: int | None = 0  # None until the card that sets the burn is out
        self.error: int | None = None
        self.card_too_many = "7S"  # what an overdraw draws
        self.kept: str | None = None  # a card too many that is about to open the next hand
        self.messages_lost = 0
        self.noise = 0.0  # the chance that each copy of a message has a bit flipped
        self._sides: dict[int, list[str]] = {PLAYER: [], BANKER: []}
        self._reveals: list[tuple[int, int]] = []
        self._sequence = 0
        self._messages = 0
        self._on_the_line: dict[int, Mishap] = {}  # by the count of messages before it
        self._at_the_end: set[Mishap] = set()

    # Play

    def new_shoe(self, burn: bool = True) -> list[bytes]:
        """Switches the shoe on with shuffled cards. With `burn`, the next card says how many are burnt."""
        reads = self._restart()
        self.burns_left = None if burn else 0
        return reads

    def scan(self, card: str) -> list[bytes]:
        """Draws a card. If that completes the hand, the croupier asks for the result."""
        reads = self.draw(card)
        return reads + self.finish() + self.stand_by() if self.hand_is_complete else reads

    def draw(self, card: str) -> list[bytes]:
        reads = self.clear()
        if self.burns_left is None:
            self.burns_left = _pips(card)
            return reads + self._say("D", 0xC0, _code(card))
        if self.burns_left:
            self.burns_left -= 1
            return reads + self._say("D", 0xD0 + self.burns_left, _code(card))
        return reads + self._place("D", card)

    @property
    def hand_is_complete(self) -> bool:
        return self._next_side() is None

    def finish(self) -> list[bytes]:
        """The croupier presses the button that ends a complete hand."""
        mishaps, self._at_the_end = self._at_the_end, set()
        kept, reads = "overdraw_kept" in mishaps, self.clear()
        if kept or "overdraw_dropped" in mishaps:
            reads += self._raise(2) + self._say("d", 0xA0, WITHHELD)
            reads += [] if kept else self._say("i", 0x81, _code(self.card_too_many))
            reads += self.clear()
        for place, code in self._reveals:
            reads += self._say("I", place, code)
        reads += self._say("G", self._result(wrong="wrong_verdict" in mishaps))
        self._clear_the_table()
        self.kept = self.card_too_many if kept else None
        return reads

    def stand_by(self) -> list[bytes]:
        """What follows a result."""
        kept, self.kept = self.kept, None
        if kept:
            return self._place("R", kept)
        return self._say("P") if self._random.random() < 0.7 else []

    def _next_side(self) -> int | None:
        player, banker = self._sides[PLAYER], self._sides[BANKER]
        if len(self.hand) < 4:
            return (PLAYER, BANKER)[len(self.hand) % 2]
        if len(banker) == 3 or max(_score(player[:2]), _score(banker)) >= 8:
            return None
        if len(player) == 2 and _score(player) <= 5:
            return PLAYER
        # The banker's highest total that still draws, by what the player's third card counts.
        highest = int("3344556623"[_pips(player[2]) % 10]) if len(player) == 3 else 5
        return BANKER if _score(banker) <= highest else None

    def _place(self, kind: str, card: str) -> list[bytes]:
        side = self._next_side()
        if side is None:
            raise ValueError("the hand is complete: finish it, or ask for an overdraw")
        self.hand.append(card)
        self._sides[side].append(card)
        place = side + len(self._sides[side])
        if self.dialect == "open":
            return self._say(kind, place, _code(card))
        self._reveals.append((place, _code(card)))
        return self._say(kind, place, WITHHELD)

    def _result(self, wrong: bool) -> int:
        player, banker = self._sides[PLAYER], self._sides[BANKER]
        lead = _score(player) - _score(banker)
        winner = 0x90 if lead > 0 else 0xC0 if lead < 0 else 0xA0
        pairs = (player[0][0] == player[1][0]) + 2 * (banker[0][0] == banker[1][0])
        if wrong:
            others = [other + pairs for other in (0x90, 0xA0, 0xC0) if other != winner]
            return self._random.choice([*others, winner + (pairs ^ 1), winner + (pairs ^ 2)])
        return (0xD0 if winner == 0xC0 and _score(banker) == 6 and self._names_a_six else winner) + pairs

    def _clear_the_table(self) -> None:
        self.hand, self._sides, self._reveals = [], {PLAYER: [], BANKER: []}, []
        self.kept = None

    # Trouble

    def mishap(self, mishap: Mishap) -> list[bytes]:
        if mishap in ERRORS:
            return self._raise(ERRORS[mishap])
        if mishap in ON_THE_LINE:
            self.spoil(mishap)
        elif mishap in AT_THE_END:
            self._at_the_end.add(mishap)
        match mishap:
            case "restart":
                return [b"\xff\xff\xc5\xfc", *self._restart()]  # a line whose power comes back is noisy
            case "abandon":
                self._clear_the_table()
                return self.clear() + self._say("G", 0xF0)
            case "cut_card":
                return self._say("C")
            case "key":
                return self._say("L", 0x81) + self._say("L", 0x80)
            case "setting":
                return self._say("M", *b"010002")
            case "locked_draw":
                return self._say("d", 0x80, WITHHELD)
            case "unknown_message":
                return self._say("Z", 0x99)
            case "line_noise":
                return cut_up(self._random.randbytes(self._random.randint(1, 30)), self._random)
        return []

    def spoil(self, mishap: Mishap, after: int = 0) -> None:
        """One of ON_THE_LINE strikes a message, once this many others have been sent."""
        self._on_the_line[self._messages + after] = mishap

    def clear(self) -> list[bytes]:
        """A supervisor clears the error, if there is one."""
        error, self.error = self.error, None
        return [] if error is None else self._say("e", 0x80 + error)

    def _raise(self, error: int) -> list[bytes]:
        during_another = self.error is not None
        self.error = self.error or error
        return self._say("E", 0x80 + 0x40 * during_another + error)

    def _restart(self) -> list[bytes]:
        self._clear_the_table()
        self.error = None
        return self._say("S")

    # What every simulated reader can do

    def misread(self) -> list[bytes]:
        return self.mishap("unreadable")

    def fault(self, fault: Fault, card: str) -> list[bytes]:
        """The card is not drawn. This shoe has a checksum, so a spoilt message is only noise."""
        if fault in ("no_read", "foreign"):
            return self.mishap("unreadable" if fault == "no_read" else "wrong_cards")
        return self.mishap("line_noise")

    def receive(self, data: bytes) -> list[bytes]:
        return []

    def resend(self) -> list[bytes]:
        return []

    # The line

    def _say(self, kind: str, *data: int) -> list[bytes]:
        self._sequence = 0 if kind == "S" else 1 if self._sequence == 9 else self._sequence + 1
        frame = encode(self._sequence, kind, bytes(data))
        copies = [frame] * COPIES
        mishap = self._on_the_line.pop(self._messages, None)
        self._messages += 1
        at = self._random.randrange(1, len(frame)) if mishap else 0
        if mishap == "lost_message":
            self.messages_lost += 1
            return []
        if mishap == "cut_frame":
            copies[0] = frame[:at]
        elif mishap == "bad_checksum":
            copies[0] = self._flip(frame, at)
        if self.noise:
            copies = [self._through_noise(copy) for copy in copies]
            self.messages_lost += frame not in copies
        return cut_up(b"".join(copies), self._random)

    def _through_noise(self, frame: bytes) -> bytes:
        spoilt = self._random.random() < self.noise
        return self._flip(frame, self._random.randrange(len(frame))) if spoilt else frame

    def _flip(self, frame: bytes, at: int) -> bytes:
        return frame[:at] + bytes([frame[at] ^ 1 << self._random.randrange(8)]) + frame[at + 1 :]

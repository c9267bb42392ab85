"""The five card readers, as what they send. They do no I/O and read no clock.

Every method returns the reads that a host would get: a serial message cut at random, or whole USB
reports. The seed also picks among the habits that real devices differ in, such as the line ending.
"""

import random
import string
import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal, get_args

from simulators.shoes.deck import DIGIT_CODES

# None of these may ever be taken for a card. After one, allow a second before the card is scanned again.
Fault = Literal["no_read", "noise", "half", "doubled", "foreign"]
FAULTS: tuple[Fault, ...] = get_args(Fault)


def cut_up(message: bytes, chance: random.Random) -> list[bytes]:
    """Cuts the bytes into pieces, as a serial port may deliver them."""
    reads = []
    while message:
        size = chance.randint(1, len(message))
        reads.append(message[:size])
        message = message[size:]
    return reads


class Scanner(ABC):
    usb_id: ClassVar[str | None] = None  # None for a serial device

    def __init__(self, seed: int | None = 0, codes: Mapping[str, str] = DIGIT_CODES) -> None:
        self._random = random.Random(seed)
        self._codes = codes
        self._pick_habits()

    def scan(self, card: str) -> list[bytes]:
        return self.send(self._codes[card])

    def misread(self) -> list[bytes]:
        """A card went by and the device knows that it failed to read it."""
        return self.send("NR")

    def fault(self, fault: Fault, card: str) -> list[bytes]:
        """What is sent when the scan of this card goes wrong in this way."""
        if fault == "no_read":
            return self.misread()
        if fault == "doubled":
            return self.send(self._codes[card] * 2)
        if fault == "foreign":
            return self.send("".join(self._random.choices(string.digits, k=13)))
        return self._noise(self._codes[card]) if fault == "noise" else self._half(self._codes[card])

    def receive(self, data: bytes) -> list[bytes]:
        """Takes what the host wrote, and returns any answer."""
        return []

    def resend(self) -> list[bytes]:
        """What the device sends after two seconds with no answer."""
        return []

    @abstractmethod
    def send(self, text: str) -> list[bytes]:
        """A clean scan of any text."""

    @abstractmethod
    def _pick_habits(self) -> None: ...

    @abstractmethod
    def _half(self, code: str) -> list[bytes]: ...

    @abstractmethod
    def _noise(self, code: str) -> list[bytes]: ...


class SerialScanner(Scanner):
    def send(self, text: str) -> list[bytes]:
        return self._cut(self._encode(text))

    @abstractmethod
    def _encode(self, text: str) -> bytes: ...

    def _half(self, code: str) -> list[bytes]:
        message = self._encode(code)
        return self._cut(message[: message.rindex(code.encode()) + self._random.randrange(1, len(code))])

    def _noise(self, code: str) -> list[bytes]:
        message = bytearray(self._encode(code))
        message[message.rindex(code.encode()) + self._random.randrange(len(code))] |= 0x80
        return self._cut(bytes(message))

    def _cut(self, message: bytes) -> list[bytes]:
        return cut_up(message, self._random)


class BarcodeScanner(SerialScanner):
    def _pick_habits(self) -> None:
        plain = ["{}\r", "{}\n", "{}\r\n", "{}\t", "\x02{}\x03", "]C0{}\r"]
        padded = ["\0{}\r\0", "{}\0\r\n", "{}\r\x1b[B", "{}\x1b[C"]  # with NULs or an arrow key
        self._form = self._random.choice(plain + padded)

    def unended(self, card: str) -> list[bytes]:
        """A scan by a scanner that has no suffix set."""
        return self._cut(self._codes[card].encode())

    def _encode(self, text: str) -> bytes:
        return self._form.format(text).encode()


class BeetekShoe(SerialScanner):
    def _pick_habits(self) -> None:
        self._form = self._random.choice([" {} ", "{}\r\n", "{}"])
        ten = self._random.choice(["T", "10"])
        self._codes = {card: card.replace("T", ten) for card in self._codes}

    def misread(self) -> list[bytes]:
        alarms = ["[Game]<Alarm:E3 Card Not Read>", "[GameAlarm]<Alarm:E3 Card Not Read>", "[Game]<Game>"]
        return self._cut(self._form.format(self._random.choice(alarms)).encode())

    def _encode(self, text: str) -> bytes:
        return self._form.format(f"[Manual Burn Cards]<Card:{text}>").encode()


class ZebraScanner(SerialScanner):
    """Resends a scan twice at most, when asked to or through `resend`, until it is acknowledged."""

    def _pick_habits(self) -> None:
        self.sends_packets = True  # false, as from the factory, it sends plain text until told otherwise
        self._status = self._random.choice([0x00, 0x08])
        self._suffix = self._random.choice(["", "", "\r\n", "\t"])
        self._unacknowledged = ""
        self._resends_left = 0
        self._from_host = b""

    @property
    def awaits_acknowledgement(self) -> bool:
        return self._resends_left > 0

    def resend(self) -> list[bytes]:
        if not self._resends_left:
            return []
        self._resends_left -= 1
        return self._cut(self._scan_packet(self._unacknowledged, self._status | 1))

    def receive(self, data: bytes) -> list[bytes]:
        answer = []
        self._from_host = (self._from_host + data).lstrip(b"\0")
        while self._from_host and len(self._from_host) >= self._from_host[0] + 2:
            size = self._from_host[0] + 2
            packet, self._from_host = self._from_host[:size], self._from_host[size:].lstrip(b"\0")
            if packet == self._packet(packet[1:-2]):
                answer += self._obey(packet[1], packet[4:-2])
        return answer

    def _obey(self, opcode: int, data: bytes) -> list[bytes]:
        if opcode == 0xD1:
            return self.resend()
        if opcode == 0xD0:
            self._resends_left = 0
            return []
        if opcode == 0xC6 and data[1:] == b"\xee\x01":
            self.sends_packets = True
        return [self._packet(b"\xd0\x00\x00")]

    def _encode(self, text: str) -> bytes:
        if not self.sends_packets:
            return text.encode()
        self._unacknowledged, self._resends_left = text, 2
        return self._scan_packet(text, self._status)

    def fault(self, fault: Fault, card: str) -> list[bytes]:
        reads = super().fault(fault, card)
        if fault in ("half", "noise"):
            self._resends_left = 0  # as with the other devices, the card has to be scanned again
        return reads

    def damaged(self, card: str) -> list[bytes]:
        """A scan with one bit flipped on the line, which the scanner will send again."""
        packet = bytearray(self._encode(self._codes[card]))
        packet[self._random.randrange(len(packet))] ^= 1 << self._random.randrange(8)
        return self._cut(bytes(packet))

    def _scan_packet(self, text: str, status: int) -> bytes:
        return self._packet(struct.pack("4B", 0xF3, 0, status, 3) + (text + self._suffix).encode())

    @staticmethod
    def _packet(content: bytes) -> bytes:
        counted = struct.pack("B", len(content) + 1) + content
        return counted + struct.pack(">H", 0x10000 - sum(counted))


class KeyboardScanner(Scanner):
    """Types letters and digits."""

    usb_id = "05e0:1200"

    def _pick_habits(self) -> None:
        self.layout = "us"
        self._report_id = self._random.choice([b"", b"\x02"])
        self._shift = self._random.choice([0x02, 0x20])
        self._releases_each_key = self._random.random() < 0.5
        enter, tab, keypad_enter, down, ctrl_j = (0, 0x28), (0, 0x2B), (0, 0x58), (0, 0x51), (0x01, 0x0D)
        endings = [[enter], [tab], [keypad_enter], [enter, ctrl_j], [enter, down], [down]]
        self._ending = self._random.choice(endings)
        self.uses_alt_keypad = self._random.random() < 0.2

    def send(self, text: str) -> list[bytes]:
        return self._type([*self._keys(text), *self._ending])

    def unended(self, card: str) -> list[bytes]:
        """A scan by a scanner that has no suffix set."""
        return self._type(self._keys(self._codes[card]))

    def _half(self, code: str) -> list[bytes]:
        return self._type(self._keys(code[: self._random.randrange(1, len(code))]))

    def _noise(self, code: str) -> list[bytes]:
        """The right code, with a rollover, F1 or Delete somewhere in it."""
        keys = [*map(self._key, code)]
        keys.insert(self._random.randint(0, len(keys)), (0, self._random.choice([0x01, 0x3A, 0x4C])))
        return self._type([*keys, *self._ending])

    def _keys(self, text: str) -> list[tuple[int, int]]:
        if not self.uses_alt_keypad:
            return [*map(self._key, text)]
        keys = []
        for character in text:
            keys += [(0x04, 0x59 + (int(digit) - 1) % 10) for digit in f"{ord(character):03}"]
            keys.append((0, 0))  # letting go of Alt types the character
        return keys

    def _key(self, character: str) -> tuple[int, int]:
        if character.isdigit():
            return self._shift * (self.layout == "azerty"), 0x1E + (int(character) - 1) % 10
        if self.layout == "azerty" and character in "mM":
            return self._shift * character.isupper(), 0x33
        swaps = {"us": ("", ""), "qwertz": ("yz", "zy"), "azerty": ("aqwz", "qazw")}[self.layout]
        position = string.ascii_lowercase.index(character.lower().translate(str.maketrans(*swaps)))
        return self._shift * character.isupper(), 0x04 + position

    def _type(self, keys: list[tuple[int, int]]) -> list[bytes]:
        reports = []
        for (modifiers, usage), (_, following) in zip(keys, [*keys[1:], keys[-1]], strict=True):
            reports.append(struct.pack("BxB5x", modifiers, usage))
            if self._releases_each_key or following == usage:
                reports.append(struct.pack("B7x", modifiers & 0x04))  # Alt stays down between digits
        return [self._report_id + report for report in reports]


class PointOfSaleScanner(Scanner):
    usb_id = "0c2e:0b07"

    def _pick_habits(self) -> None:
        self._before_data = self._random.choice([b"]C0", b"]X0", b"", b"\0]C0", b"\0]X0"])
        self._ending = self._random.choice(["", "\r", "\r\n", "\t", "\0"])

    def send(self, text: str) -> list[bytes]:
        data = (text + self._ending).encode()
        starts = range(0, len(data), 56)
        return [self._report(data[start : start + 56], more=start != starts[-1]) for start in starts]

    def _half(self, code: str) -> list[bytes]:
        return [self._report(code[: self._random.randrange(1, len(code))].encode(), more=True)]

    def _noise(self, code: str) -> list[bytes]:
        return [self._report(code.encode(), more=False)[: self._random.randrange(1, 64)]]

    def _report(self, data: bytes, more: bool) -> bytes:
        return struct.pack("BB61sB", 2, len(data), self._before_data + data, more)


SCANNERS: dict[str, type[Scanner]] = {
    "barcode": BarcodeScanner,
    "zebra_ssi": ZebraScanner,
    "beetek": BeetekShoe,
    "hid_keyboard": KeyboardScanner,
    "hid_pos": PointOfSaleScanner,
}

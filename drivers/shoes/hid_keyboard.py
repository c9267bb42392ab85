"""A USB scanner that types its codes as a keyboard would."""

from typing import ClassVar

from drivers.decoder import Decoder
from drivers.links.usb_port import HidKind
from drivers.readings import Misread, Notice, Reading, Scanned
from drivers.shoes.layouts import LAYOUTS, LayoutName, retype
from drivers.shoes.lines import NUL, LineDecoder
from drivers.shoes.scan import PAUSE_SECONDS, Judge
from drivers.shoes.settings import ScannerSettings, UsbSettings

REPORT_BYTES = 8
REPORT_ID = 0x02
CTRL, SHIFT, ALT = 0x11, 0x22, 0x44  # left or right
ROLLOVER, CAPS_LOCK, NUM_LOCK = 0x01, 0x39, 0x53
ENDING_KEYS = (0x28, 0x2B, 0x58, 0x4F, 0x50, 0x51, 0x52)  # Enter, Tab, keypad Enter and the four arrows
KEYPAD_DIGITS = dict(zip(range(0x59, 0x63), "1234567890", strict=True))
KEY_2 = 0x1F  # Ctrl+@, which is NUL, is typed on it
CONTROL_CHARACTERS = {"b": "\x02", "c": "\x03", "i": "\t", "j": "\n", "m": "\r"}  # typed with Ctrl
MAX_ALT_DIGITS = 4
UNKNOWN = "\ufffd"

ALT_KEYPAD = Notice(
    "keyboard_alt_keypad",
    "The scanner types with Alt and the keypad, in a way that cannot be read. "
    "Turn off its keypad emulation, which some makers call Alt mode.",
)


class HidKeyboardDecoder(LineDecoder):
    def __init__(self, judge: Judge, layout: LayoutName) -> None:
        super().__init__(self._judge_either_case)
        self._judge_exactly = judge
        self._layout = layout
        self._held: list[int] = []
        self._uses_caps_lock = False
        self._alt_digits = ""  # a character's number, typed on the keypad while Alt is down
        self._alt_at = 0.0

    @property
    def mid_scan(self) -> bool:
        return super().mid_scan or bool(self._alt_digits)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        if not data:
            return readings
        # The id is also the value of Shift, so only the length tells them apart.
        report = data[1:] if len(data) == REPORT_BYTES + 1 and data[0] == REPORT_ID else data
        keys = [usage for usage in report[2:] if usage]
        if len(report) != REPORT_BYTES or ROLLOVER in keys or len(set(keys)) < len(keys):
            return readings + self._add(UNKNOWN, now, spoilt=True)
        if self._alt_digits and not report[0] & ALT:
            readings += self._release_alt(now)
        # Some scanners release a key only to repeat it, so a key counts when it first appears.
        for usage in keys:
            if usage not in self._held:
                readings += self._press(usage, report[0], now)
        self._held = keys
        return readings

    def _press(self, usage: int, modifiers: int, now: float) -> list[Reading]:
        if usage in (CAPS_LOCK, NUM_LOCK):
            self._uses_caps_lock |= usage == CAPS_LOCK
            return []
        if modifiers & ALT and not modifiers & ~ALT and usage in KEYPAD_DIGITS:
            self._alt_digits = (self._alt_digits + KEYPAD_DIGITS[usage])[: MAX_ALT_DIGITS + 1]
            self._alt_at = now
            return self._add("", now) if self._scanning else []
        readings = self._spoil_alt(now) if self._alt_digits else []
        character = self._character(usage, modifiers)
        if character is None:
            return readings + self._add(UNKNOWN, now, spoilt=True)
        ended = self._take(character, now)
        return readings + ended + self._layout_advice(ended)

    def _character(self, usage: int, modifiers: int) -> str | None:
        if usage in ENDING_KEYS:
            return "\r"
        if not modifiers & ~SHIFT:
            return LAYOUTS[self._layout].get((usage, bool(modifiers)))
        if modifiers & ~(CTRL | SHIFT):
            return None
        letter = LAYOUTS[self._layout].get((usage, False), "")
        return NUL if usage == KEY_2 else CONTROL_CHARACTERS.get(letter)

    def _release_alt(self, now: float) -> list[Reading]:
        if len(self._alt_digits) > MAX_ALT_DIGITS or not (character := chr(int(self._alt_digits))).isascii():
            return self._spoil_alt(now)
        self._alt_digits = ""
        return self._take(character, now)

    def _spoil_alt(self, now: float) -> list[Reading]:
        self._alt_digits = ""
        return [*self._add(UNKNOWN, now, spoilt=True), ALT_KEYPAD]

    def _expire(self, now: float) -> list[Reading]:
        alt_is_stuck = self._alt_digits and now - self._alt_at >= PAUSE_SECONDS
        readings = self._spoil_alt(self._alt_at) if alt_is_stuck else []
        return readings + super()._expire(now)

    def _judge_either_case(self, text: str) -> Reading:
        """Caps Lock may have been turned on or off. No two codes in a map differ only by case."""
        reading = self._judge_exactly(text)
        if self._uses_caps_lock and isinstance(reading, Misread):
            swapped = self._judge_exactly(text.swapcase())
            return swapped if isinstance(swapped, Scanned) else reading
        return reading

    def _layout_advice(self, ended: list[Reading]) -> list[Reading]:
        for text in [reading.text for reading in ended if isinstance(reading, Misread)]:
            for layout in LAYOUTS:
                if isinstance(self._judge_exactly(retype(text, self._layout, layout)), Scanned):
                    advice = f'The scanner seems to type in another layout: set shoe.layout = "{layout}".'
                    return [Notice("keyboard_layout", advice)]
        return []


class HidKeyboardSettings(UsbSettings, ScannerSettings):
    kind: ClassVar[HidKind] = HidKind.KEYBOARD

    layout: LayoutName = "us"
    """The scanner's own country setting."""

    def decoder(self) -> Decoder:
        return HidKeyboardDecoder(self.judge, self.layout)

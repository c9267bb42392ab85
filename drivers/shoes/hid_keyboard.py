"""A USB scanner that types its codes as a keyboard would."""

from typing import ClassVar

from drivers.decoder import Decoder
from drivers.links.usb_port import HidKind
from drivers.readings import Misread, Notice, Reading, Scanned
from drivers.shoes.layouts import LAYOUTS, LayoutName, retype
from drivers.shoes.scan import Judge, ScanDecoder
from drivers.shoes.settings import ScannerSettings, UsbSettings

REPORT_BYTES = 8
REPORT_ID = 0x02
SHIFT = 0x22  # left or right
ROLLOVER, CAPS_LOCK, NUM_LOCK = 0x01, 0x39, 0x53
ENDINGS = (0x28, 0x2B, 0x58)  # Enter, Tab, keypad Enter
UNKNOWN = "\ufffd"


class HidKeyboardDecoder(ScanDecoder):
    def __init__(self, judge: Judge, layout: LayoutName) -> None:
        super().__init__(self._judge_either_case)
        self._judge_exactly = judge
        self._layout = layout
        self._held: list[int] = []
        self._uses_caps_lock = False

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        if not data:
            return readings
        # The id is also the value of Shift, so only the length tells them apart.
        report = data[1:] if len(data) == REPORT_BYTES + 1 and data[0] == REPORT_ID else data
        keys = [usage for usage in report[2:] if usage]
        if len(report) != REPORT_BYTES or ROLLOVER in keys or len(set(keys)) < len(keys):
            return readings + self._add(UNKNOWN, now, spoilt=True)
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
        if usage in ENDINGS:
            ended = self._end(now)
            return ended + self._layout_advice(ended)
        character = LAYOUTS[self._layout].get((usage, bool(modifiers & SHIFT)))
        if character is None or modifiers & ~SHIFT:
            return self._add(UNKNOWN, now, spoilt=True)
        return self._add(character, now)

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

    def decoder(self) -> Decoder:
        return HidKeyboardDecoder(self.judge, self.layout)

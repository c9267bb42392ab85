"""The Bee-Tek electronic shoe, which names each card itself: `[Manual Burn Cards]<Card:4S>`."""

import re

from drivers.decoder import Decoder
from drivers.readings import Notice, Reading, Scanned
from drivers.settings import SerialSettings, ShoeSettings
from drivers.shoes.scan import ScanDecoder, misread

_CARD = re.compile(r"\[(?:Manual Burn Cards|Game)\]<Card:(10|[2-9TJQKA])([CDHS])>")
_MESSAGE = re.compile(r"(?:\[[A-Za-z ]+\])?<([ -;=?-~]+)>")
_WARNING = re.compile(r"W0x[0-9A-Fa-f]{2}")
# There is no checksum, so a message with any trace of a card or an alarm may be one that was damaged.
_ABOUT_A_CARD = re.compile(r"(?i:card|alarm)|^Game$|[02-9TJQKA][CDHS]$")


def _judge(text: str) -> Reading:
    if card := _CARD.fullmatch(text):
        return Scanned(card[1].replace("10", "T") + card[2])
    message = _MESSAGE.fullmatch(text)
    if message and _WARNING.fullmatch(message[1]):
        return Notice("shoe_warning", f"The shoe gave warning {message[1]}. Look at its display.")
    if message and not _ABOUT_A_CARD.search(message[1]):
        return Notice("shoe_message", f"The shoe sent a message that is not known: {text}")
    return misread(text)


class BeetekDecoder(ScanDecoder):
    def __init__(self) -> None:
        super().__init__(_judge)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        for character in data.decode("latin-1"):
            if character == "[":
                readings += self._end(now, spoilt=True)
            # The line ending is not documented, so any control character may stand between messages.
            if self._scanning or character > " ":
                readings += self._add(character, now)
            if character == ">":
                readings += self._end(now)
        return readings


class BeetekSettings(SerialSettings, ShoeSettings):
    def decoder(self) -> Decoder:
        return BeetekDecoder()

"""Keyboard layouts. A USB keyboard sends a key's position, and the layout says what is printed there."""

from typing import Literal

LayoutName = Literal["us", "qwertz", "azerty"]
Key = tuple[int, bool]  # a usage, and whether Shift is down

# Letters, the digit row, space, and the twelve punctuation keys.
_USAGES = (*range(0x04, 0x28), *range(0x2C, 0x39))
_KEYPAD = dict(zip((*range(0x54, 0x58), *range(0x59, 0x64)), "/*-+1234567890.", strict=True))


def _layout(plain: str, shifted: str) -> dict[Key, str]:
    keys = {(usage, False): character for usage, character in _KEYPAD.items()}
    for shift, characters in ((False, plain), (True, shifted)):
        keys |= {(usage, shift): character for usage, character in zip(_USAGES, characters, strict=True)}
    return keys


LAYOUTS: dict[LayoutName, dict[Key, str]] = {
    "us": _layout(
        "abcdefghijklmnopqrstuvwxyz1234567890 -=[]\\\\;'`,./",
        'ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*() _+{}||:"~<>?',
    ),
    "qwertz": _layout(
        "abcdefghijklmnopqrstuvwxzy1234567890 ß\u00b4ü+##öä^,.-",
        "ABCDEFGHIJKLMNOPQRSTUVWXZY!\"§$%&/()= ?`Ü*''ÖÄ°;:_",
    ),
    "azerty": _layout(
        "qbcdefghijkl,noparstuvzxyw&é\"'(-è_çà )=^$**mù²;:!",
        "QBCDEFGHIJKL?NOPARSTUVZXYW1234567890 °+¨£µµM%²./§",
    ),
}


def retype(text: str, read_as: LayoutName, typed_as: LayoutName) -> str:
    """What the keys that gave `text` would spell in another layout."""
    other = {character: LAYOUTS[typed_as][key] for key, character in LAYOUTS[read_as].items()}
    return "".join(other.get(character, character) for character in text)

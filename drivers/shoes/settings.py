"""The `[shoe]` keys that several drivers share."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, field_validator

from drivers.errors import UserError
from drivers.links.link import Link
from drivers.links.usb_port import HidKind, UsbAddress, UsbPort, check_usb_id
from drivers.settings import Section, ShoeSettings
from drivers.shoes.card_file import load_card_map
from drivers.shoes.cards import BUILT_IN, DIGITS, CardMap
from drivers.shoes.scan import Judge, code_judge


def _card_map(value: object, info: ValidationInfo) -> CardMap:
    choices = f"write {' or '.join(BUILT_IN)}, or the path of a CSV file, in quotes"
    if isinstance(value, CardMap):
        return value
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError(choices)
    if value.lower() in BUILT_IN:
        return BUILT_IN[value.lower()]
    path = Path((info.context or {}).get("folder", ""), value)
    try:
        return load_card_map(path)
    except UserError as error:
        raise ValueError(str(error) if path.suffix else f"{choices}. {error}") from None


class ScannerSettings(ShoeSettings):
    """A device that sends the code printed on a card, and leaves its meaning to us."""

    card_map: Annotated[
        CardMap, PlainValidator(_card_map), PlainSerializer(lambda card_map: card_map.name)
    ] = Field(default_factory=lambda: DIGITS)
    """The codes on the cards: `digits`, `letters`, or a CSV file such as `tableside enrol` writes."""
    prefix: str = Field(default="", max_length=16, pattern=r"^[ -~]*$")
    """Text that the scanner puts before every code. Once it is set, a code without it is a misread."""

    @property
    def judge(self) -> Judge:
        return code_judge(self.card_map, self.prefix)

    def on_record(self) -> dict[str, Any]:
        """A file can change and keep its name, so its codes are given."""
        own = {} if self.card_map in BUILT_IN.values() else {"card_map": sorted(self.card_map.cards.items())}
        return super().on_record() | own


class UsbSettings(Section):
    kind: ClassVar[HidKind]

    usb: str
    """The vendor and product ids as `lsusb` prints them, such as `05e0:1200`."""
    usb_serial: str | None = Field(default=None, min_length=1, max_length=126)
    """The scanner's serial number, needed where two have the same ids."""
    usb_interface: int | None = Field(default=None, ge=0, le=255)
    """The HID interface to read. Unset, it is the first that fits."""

    _check_usb = field_validator("usb")(check_usb_id)

    @property
    def address(self) -> str:
        return str(UsbAddress(self.usb, self.usb_serial))

    def link(self, backend: Any = None) -> Link:
        """`backend` replaces libusb. No setting or option reaches it: only a program can pass one."""
        address = UsbAddress(self.usb, self.usb_serial, self.usb_interface)
        return Link(self.address, lambda: UsbPort(address, self.kind, backend))

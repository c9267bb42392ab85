"""The settings that decide what a device's bytes mean. A capture's header carries them."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import ValidationError

from controller.games.roulette.settings import RouletteSettings
from controller.runtime.settings import TableConfig
from drivers.errors import UserError
from drivers.guard import GuardedDecoder, blaming
from drivers.links.capture import NO_DRIVER, Capture
from drivers.registry import installed, load_driver
from drivers.settings import DeviceSettings, SerialSettings, WheelSettings
from drivers.shoes.cards import BUILT_IN, DECK, CardMap
from drivers.shoes.settings import ScannerSettings, UsbSettings

# Where the device is plugged in changes nothing about its bytes, and stays out of captures.
_CONNECTION_KEYS = {
    *DeviceSettings.model_fields,
    *SerialSettings.model_fields,
    *UsbSettings.model_fields,
    "rts",
}
_NOWHERE = {"port": "capture", "usb": "0000:0000"}


@dataclass(frozen=True)
class Setup:
    device: DeviceSettings
    roulette: RouletteSettings

    @classmethod
    def of(cls, config: TableConfig) -> Self:
        settings = config.game_settings
        return cls(config.device, settings if isinstance(settings, RouletteSettings) else RouletteSettings())

    def decoder(self) -> GuardedDecoder:
        return GuardedDecoder(self.device, self.roulette.pockets)

    def as_header(self) -> dict[str, Any]:
        settings = self.device.model_dump(mode="json", exclude=_CONNECTION_KEYS)
        if isinstance(self.device, ScannerSettings) and self.device.card_map not in BUILT_IN.values():
            settings["card_map"] = dict(self.device.card_map.cards)
        if isinstance(self.device, WheelSettings):
            rules = self.roulette.model_dump(include={"wheel", "min_rotations"})
            return {"settings": settings, "roulette": rules}
        return {"settings": settings}

    @classmethod
    def from_header(cls, capture: Capture) -> Self:
        """The settings that the capture was recorded with, and the defaults for any that it leaves out."""
        if capture.driver not in installed():
            known = ", ".join(installed())
            if capture.driver == NO_DRIVER:
                raise UserError(f"{capture.path}: names no driver. Give --driver with one of {known}.")
            raise UserError(f"{capture.path}: the driver {capture.driver!r:.40} is none of {known}.")
        kind = load_driver(capture.driver)
        settings, rules = capture.header.get("settings", {}), capture.header.get("roulette", {})
        if not isinstance(settings, dict) or not isinstance(rules, dict):
            raise UserError(f'{capture.path}: the header\'s "settings" and "roulette" must be JSON objects.')
        fields = {**settings, **{key: _NOWHERE[key] for key in _NOWHERE if key in kind.model_fields}}
        if "card_map" in fields:
            fields["card_map"] = _card_map(fields["card_map"], capture)
        try:
            with blaming(capture.driver):
                device = kind.model_validate({**fields, "driver": capture.driver})
            return cls(device, RouletteSettings.model_validate(rules))
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            raise UserError(f"{capture.path}: the header's setting {key!r:.40}: {first['msg']}.") from None


def _card_map(value: object, capture: Capture) -> CardMap:
    # Never a path: a capture comes from elsewhere, and must not make us read a file.
    if isinstance(value, str) and value in BUILT_IN:
        return BUILT_IN[value]
    if isinstance(value, dict) and all(card in DECK for card in value.values()):
        return CardMap("from the capture", value)
    choices = " or ".join(BUILT_IN)
    raise UserError(f"{capture.path}: the header's card_map must be {choices}, or give a card for each code.")

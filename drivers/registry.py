"""Every driver, by the name that the configuration and captures give it."""

from drivers.settings import ShoeSettings, WheelSettings
from drivers.shoes.angeleye import AngelEyeSettings
from drivers.shoes.barcode import BarcodeSettings
from drivers.shoes.beetek import BeetekSettings
from drivers.shoes.hid_keyboard import HidKeyboardSettings
from drivers.shoes.hid_pos import HidPosSettings
from drivers.shoes.zebra_ssi import ZebraSsiSettings
from drivers.wheels.cammegh import CammeghSettings
from drivers.wheels.sensorhead import SensorheadSettings

WHEELS: dict[str, type[WheelSettings]] = {
    "sensorhead": SensorheadSettings,
    "cammegh": CammeghSettings,
}
SHOES: dict[str, type[ShoeSettings]] = {
    "barcode": BarcodeSettings,
    "zebra_ssi": ZebraSsiSettings,
    "beetek": BeetekSettings,
    "hid_keyboard": HidKeyboardSettings,
    "hid_pos": HidPosSettings,
    "angeleye": AngelEyeSettings,
}

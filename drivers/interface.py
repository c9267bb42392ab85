"""All that a driver in another package imports. These names are a released interface.

See docs/devices/writing-a-driver.md. drivers/readings.py gives the order in which readings must come.
"""

from drivers.decoder import Decoder, DeviceAction
from drivers.readings import (
    DeviceFault,
    Dropped,
    Evidence,
    Flight,
    Heard,
    Landed,
    Lap,
    Launched,
    Lost,
    Misread,
    Notice,
    Reading,
    Scanned,
    Send,
)
from drivers.settings import SerialSettings, ShoeSettings, WheelSettings

__all__ = [
    "Decoder",
    "DeviceAction",
    "DeviceFault",
    "Dropped",
    "Evidence",
    "Flight",
    "Heard",
    "Landed",
    "Lap",
    "Launched",
    "Lost",
    "Misread",
    "Notice",
    "Reading",
    "Scanned",
    "Send",
    "SerialSettings",
    "ShoeSettings",
    "WheelSettings",
]

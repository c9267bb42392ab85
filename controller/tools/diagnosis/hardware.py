"""The serial ports and USB devices that are plugged in, read from sysfs."""

import os
from dataclasses import dataclass
from pathlib import Path

from controller.tools.diagnosis.host import Host, read

SCANNER_VENDORS = {"05e0", "05f9", "0c2e", "1eab"}  # Zebra (Symbol), Datalogic, Honeywell, Newland
HID_CLASS = "03"
KEYBOARD_PROTOCOL = "01"
POINT_OF_SALE_PAGE = b"\x05\x8c"


@dataclass(frozen=True)
class UsbDevice:
    id: str  # vendor:product
    description: str
    serial: str
    node: str
    hid_driver: str | None  # ours that could read it

    @property
    def from_scanner_maker(self) -> bool:
        return self.id[:4] in SCANNER_VENDORS


@dataclass(frozen=True)
class SerialDevice:
    node: str
    number: str  # major:minor
    by_id: str | None
    by_path: str | None
    usb: UsbDevice | None

    @property
    def stable_name(self) -> str:
        """Adapters without a serial number share one by-id link, so those go by the socket they are in."""
        if self.usb and self.usb.serial:
            return self.by_id or self.by_path or self.node
        return self.by_path or self.by_id or self.node


def usb_devices(host: Host) -> list[UsbDevice]:
    folders = sorted(host.path("/sys/bus/usb/devices").glob("*"))
    return [device for folder in folders if (device := _usb_device(folder))]


def serial_devices(host: Host) -> list[SerialDevice]:
    by_id, by_path = _links(host, "by-id"), _links(host, "by-path")
    found = []
    for tty in sorted(host.path("/sys/class/tty").glob("*")):
        # Consoles have no device, and type 0 is a port number that the kernel keeps for no hardware.
        if (tty / "device").exists() and read(tty / "type") != "0":
            usb = next(filter(None, map(_usb_device, tty.resolve().parents)), None)
            name = tty.name
            found.append(
                SerialDevice(f"/dev/{name}", read(tty / "dev"), by_id.get(name), by_path.get(name), usb)
            )
    return found


def _links(host: Host, kind: str) -> dict[str, str]:
    links = sorted(host.path(f"/dev/serial/{kind}").glob("*"), reverse=True)
    return {Path(os.path.realpath(link)).name: host.name_of(link) for link in links}


def _usb_device(folder: Path) -> UsbDevice | None:
    vendor, product, bus, address = (
        read(folder / name) for name in ("idVendor", "idProduct", "busnum", "devnum")
    )
    if not (vendor and product and bus and address):
        return None
    return UsbDevice(
        id=f"{vendor}:{product}",
        description=f"{read(folder / 'manufacturer')} {read(folder / 'product')}".strip() or "USB device",
        serial=read(folder / "serial"),
        node=f"/dev/bus/usb/{bus:0>3}/{address:0>3}",
        hid_driver=_hid_driver(folder, vendor),
    )


def _hid_driver(folder: Path, vendor: str) -> str | None:
    interfaces = [path.parent for path in folder.glob("*:*/bInterfaceClass") if read(path) == HID_CLASS]
    if any(_is_point_of_sale(interface) for interface in interfaces):
        return "hid_pos"
    if any(read(interface / "bInterfaceProtocol") == KEYBOARD_PROTOCOL for interface in interfaces):
        return "hid_keyboard"
    # The report descriptor leaves sysfs while a table has the scanner.
    return "hid_pos" if interfaces and vendor in SCANNER_VENDORS else None


def _is_point_of_sale(interface: Path) -> bool:
    try:
        return any(
            descriptor.read_bytes().startswith(POINT_OF_SALE_PAGE)
            for descriptor in interface.glob("*:*/report_descriptor")
        )
    except OSError:
        return False

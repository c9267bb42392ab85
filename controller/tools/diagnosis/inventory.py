"""Each device that a table could use, with the configuration for it."""

import json
from collections import Counter
from dataclasses import dataclass, replace

from controller.tools.diagnosis.hardware import SerialDevice, UsbDevice, serial_devices, usb_devices
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.listening import Sound, listen_to
from controller.tools.terminal import printable
from drivers.links.link import LinkError
from drivers.shoes.angeleye import BAUD

UNKNOWN_PORT = (
    "A port does not say what is on it. Also: cammegh; under [shoe], barcode, zebra_ssi, beetek or angeleye."
)


@dataclass(frozen=True)
class Candidate:
    node: str
    description: str
    held_by: list[str]
    section: str
    settings: dict[str, str | int]
    note: str

    def as_toml(self) -> str:
        held = f", in use by {', '.join(self.held_by)}" if self.held_by else ""
        lines = [f"# {self.node}: {self.description}{held}", f"# {self.note}", f"[{self.section}]"]
        lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in self.settings.items()]
        return "\n".join(printable(line) for line in lines)


def candidates(host: Host) -> list[Candidate]:
    ports = sorted(serial_devices(host), key=lambda port: port.usb is None)
    scanners = [(usb, usb.hid_driver) for usb in usb_devices(host) if usb.hid_driver]
    alike = Counter(usb.id for usb, _ in scanners)
    return [
        *(_serial_candidate(host, port) for port in ports),
        *(_usb_candidate(host, usb, driver, alike[usb.id] > 1) for usb, driver in scanners),
    ]


def after_listening(host: Host, found: list[Candidate], baud: int, seconds: float) -> list[Candidate]:
    """Ports that are in use are left alone."""
    free = [each.node for each in found if "port" in each.settings and not each.held_by]
    heard = dict(zip(free, listen_to(map(host.path, free), baud, seconds), strict=True))
    return [_as_heard(each, heard[each.node], baud) if each.node in heard else each for each in found]


def _as_heard(port: Candidate, sound: Sound | LinkError, baud: int) -> Candidate:
    if sound == "angeleye":
        settings = {**port.settings, "driver": "angeleye", **({} if baud == BAUD else {"baud": baud})}
        return replace(port, section="shoe", settings=settings, note="An Angel Eye shoe was heard here.")
    if sound == "other":
        return replace(port, note=f"It spoke, but not as an Angel Eye shoe at {baud} baud. {port.note}")
    return replace(port, note=f"{'Nothing was heard.' if sound == 'silence' else sound} {port.note}")


def _serial_candidate(host: Host, port: SerialDevice) -> Candidate:
    if port.usb and port.usb.from_scanner_maker:
        section, driver, note = "shoe", "barcode", 'If the scanner is set to SSI, use driver = "zebra_ssi".'
    else:
        section, driver = "wheel", "sensorhead"
        note = UNKNOWN_PORT
    description = f"{port.usb.description} ({port.usb.id})" if port.usb else "built-in serial port"
    settings: dict[str, str | int] = {"driver": driver, "port": port.stable_name}
    return Candidate(port.node, description, _holders(host, port.node), section, settings, note)


def _usb_candidate(host: Host, usb: UsbDevice, driver: str, has_twin: bool) -> Candidate:
    note = (
        "A barcode scanner."
        if usb.from_scanner_maker or driver == "hid_pos"
        else "A scanner in keyboard mode, or a real keyboard: unplug the scanner and run this again to tell."
    )
    settings: dict[str, str | int] = {"driver": driver, "usb": usb.id}
    if has_twin and usb.serial:
        settings["usb_serial"] = usb.serial
    return Candidate(
        usb.node, f"{usb.description} ({usb.id})", _holders(host, usb.node), "shoe", settings, note
    )


def _holders(host: Host, node: str) -> list[str]:
    return [str(process) for process in host.holders(host.path(node))]

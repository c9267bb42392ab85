"""A USB HID scanner, taken from the kernel for this process alone.

pyusb is imported where it is used, so that a table with only serial devices runs without libusb.
"""

import contextlib
import errno
import math
import re
import threading
import time
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from drivers.links.link import LinkError

READ_TIMEOUT_MS = 25  # a bet waits for the read in progress; a shorter one costs more CPU when idle
JUST_READ_SECONDS = READ_TIMEOUT_MS / 1000 + 0.002
HID_CLASS = 0x03
KEYBOARD_PROTOCOL = 0x01
POINT_OF_SALE_REPORT_BYTES = 64

_SANDBOXED = ("usb_sandboxed", "The unit's sandbox refuses it: add DeviceAllow=char-usb_device rw.")
_LOST = ("usb_lost", "Check the cable, the hub and the power.")
_REMEDIES = {
    errno.EACCES: ("usb_permission", "Add the udev rule that `tableside doctor` prints, and replug it."),
    errno.EPERM: _SANDBOXED,
    errno.EBUSY: ("usb_busy", "Another program has claimed it: stop that one, or a second table."),
    errno.ENODEV: ("usb_unplugged", "Plug it in again."),
    errno.EOVERFLOW: ("usb_overflow", "It sent more than it declares: try another cable, without a hub."),
    errno.EPIPE: ("usb_stalled", "The scanner has halted: unplug it and plug it in again."),
}


class HidKind(Enum):
    KEYBOARD = "keyboard"
    POINT_OF_SALE = "HID point-of-sale"


class UsbAddress(NamedTuple):
    id: str  # vendor and product, as lsusb prints them
    serial: str | None = None
    interface: int | None = None

    def __str__(self) -> str:
        return f"USB {self.id}" + (f" (serial {self.serial})" if self.serial else "")


def check_usb_id(text: str) -> str:
    parts = re.fullmatch(r"(?:0x)?([0-9a-f]{4}):(?:0x)?([0-9a-f]{4})", text.strip().lower())
    if not parts:
        raise ValueError('write the vendor and product ids as lsusb prints them, such as "05e0:1200"')
    return f"{parts[1]}:{parts[2]}"


class UsbPort:
    def __init__(self, address: UsbAddress, kind: HidKind, backend: Any = None) -> None:
        self._name = str(address)
        self._device = _find(address, backend)
        self._detached: int | None = None
        self._reader: int | None = None  # the thread that waits for input
        self._silent_since = -math.inf  # when that thread's last read began, if it found nothing
        import usb.core

        self._idle = usb.core.USBTimeoutError
        try:
            with _link_errors(self._name, "cannot be opened", while_opening=True):
                self._endpoint = self._claim(address, kind)
        except LinkError:
            self.close()
            raise
        # Less than a packet overflows, and more than a report would join two of them.
        packet = self._endpoint.wMaxPacketSize
        whole_report = math.ceil(POINT_OF_SALE_REPORT_BYTES / packet) * packet
        self._read_bytes = packet if kind is HidKind.KEYBOARD else whole_report

    def wait(self) -> None:
        """A scanner speaks only when it is read, so the waiting is done there."""
        self._reader = threading.get_ident()

    def read(self) -> bytes:
        began, is_reader = time.monotonic(), threading.get_ident() == self._reader
        # A bet that has just sat out an empty read need not sit out another. After a stall it must.
        if not is_reader and began - self._silent_since < JUST_READ_SECONDS:
            return b""
        self._silent_since = -math.inf
        try:
            return bytes(self._endpoint.read(self._read_bytes, READ_TIMEOUT_MS))
        except self._idle:
            self._silent_since = began if is_reader else -math.inf
            return b""
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.EPIPE:
                with contextlib.suppress(OSError):
                    self._endpoint.clear_halt()
            raise _explain(error, f"{self._name} was lost", while_opening=False) from None

    def write(self, data: bytes) -> None:
        raise LinkError("usb_lost", f"{self._name} takes no output.", "Use a driver that only listens.")

    def close(self) -> None:
        import usb.util

        if self._detached is not None:
            # Disposing of a device does not hand it back to the kernel.
            with contextlib.suppress(OSError):
                usb.util.release_interface(self._device, self._detached)
            with contextlib.suppress(OSError):
                self._device.attach_kernel_driver(self._detached)
            self._detached = None
        _dispose(self._device)

    def _claim(self, address: UsbAddress, kind: HidKind) -> Any:
        import usb.util

        # The kernel has configured it already, and configuring it again would reset it.
        inputs = _inputs(self._device.get_active_configuration(), kind, address.interface)
        if not inputs:
            raise LinkError(
                "usb_wrong_mode",
                f"{self._name} has no {kind.value} interface.",
                "Set the scanner to that mode, or correct shoe.driver and shoe.usb_interface.",
            )
        number, endpoint = inputs[0]
        if self._device.is_kernel_driver_active(number):
            self._device.detach_kernel_driver(number)
            self._detached = number
        usb.util.claim_interface(self._device, number)
        return endpoint


def _find(address: UsbAddress, backend: Any) -> Any:
    """Searches afresh each time: a handle from before a replug is dead."""
    devices = [device for device in _devices(backend) if _id(device) == address.id]
    if address.serial is not None:
        devices = _with_serial(devices, address)
    if not devices:
        remedy = "Plug it in, or run `tableside devices` to find its id and serial number."
        raise LinkError("usb_missing", f"{address} is not plugged in.", remedy)
    if len(devices) > 1:
        remedy = "Set shoe.usb_serial to one that `tableside devices` lists, or unplug the others."
        raise LinkError("usb_ambiguous", f"{len(devices)} devices answer to {address}.", remedy)
    return devices[0]


def _with_serial(devices: list[Any], address: UsbAddress) -> list[Any]:
    """Another table's scanner may be closed to us, which matters only if ours is not found."""
    matches, refusal = [], None
    for device in devices:
        try:
            with _link_errors(str(address), "cannot be asked for its serial number", while_opening=True):
                if _string(device, device.iSerialNumber) == address.serial:
                    matches.append(device)
        except LinkError as error:
            refusal = error
        _dispose(device)
    if refusal and not matches:
        raise refusal
    return matches


def _devices(backend: Any) -> list[Any]:
    with contextlib.suppress(ImportError):
        import usb.backend.libusb1
        import usb.core

        if backend := backend or usb.backend.libusb1.get_backend():
            with _link_errors("The USB bus", "cannot be searched", while_opening=True):
                return list(usb.core.find(find_all=True, backend=backend))
    remedy = "Install libusb-1.0-0 and pyusb. Under systemd, keep AF_NETLINK in RestrictAddressFamilies=."
    raise LinkError("usb_no_library", "libusb cannot be loaded.", remedy)


def _id(device: Any) -> str:
    return f"{device.idVendor:04x}:{device.idProduct:04x}"


def _string(device: Any, index: int) -> str | None:
    import usb.util

    # Asking for the languages ourselves keeps the real error, which pyusb turns into "no langid".
    languages = usb.util.get_langids(device) if index else ()
    text = usb.util.get_string(device, index, languages[0]) if languages else ""
    return "".join(filter(str.isprintable, text)).strip() or None


def _inputs(configuration: Any, kind: HidKind, number: int | None = None) -> list[tuple[int, Any]]:
    """The HID interfaces that could be of this kind, each with its input endpoint, likeliest first."""
    import usb.util

    found = [
        (interface, endpoint)
        for interface in configuration
        if interface.bInterfaceClass == HID_CLASS and interface.bAlternateSetting == 0
        for endpoint in interface
        if usb.util.endpoint_direction(endpoint.bEndpointAddress) == usb.util.ENDPOINT_IN
        and endpoint.wMaxPacketSize
    ]
    if number is not None:
        found = [each for each in found if each[0].bInterfaceNumber == number]
    elif kind is HidKind.KEYBOARD:
        # A keyboard with report ids declares no protocol.
        keyboards = [each for each in found if each[0].bInterfaceProtocol == KEYBOARD_PROTOCOL]
        found = keyboards or [each for each in found if each[0].bInterfaceProtocol == 0]
    else:
        found = [each for each in found if each[0].bInterfaceProtocol == 0]
    return [(interface.bInterfaceNumber, endpoint) for interface, endpoint in found]


def _dispose(device: Any) -> None:
    import usb.util

    with contextlib.suppress(OSError):
        usb.util.dispose_resources(device)


@contextlib.contextmanager
def _link_errors(name: str, what: str, while_opening: bool = False) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, IndexError, NotImplementedError) as error:  # pyusb raises them all
        raise _explain(error, f"{name} {what}", while_opening) from None


def _explain(error: Exception, what: str, while_opening: bool) -> LinkError:
    number = getattr(error, "errno", None) or 0
    # libusb reports the sandbox's refusal to open a device as an I/O error.
    code, remedy = _SANDBOXED if while_opening and number == errno.EIO else _REMEDIES.get(number, _LOST)
    return LinkError(code, f"{what}: {getattr(error, 'strerror', None) or error}.", remedy)

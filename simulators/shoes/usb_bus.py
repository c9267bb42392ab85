"""A USB bus as a pyusb backend, so that the real pyusb code runs with no hardware and no libusb.

It is as strict as Linux: an interface is busy until the kernel's driver is detached, a short buffer
overflows, and a handle from before a replug stays dead.
"""

import array
import contextlib
import errno
import itertools
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any
from unittest import mock

import usb.backend
import usb.backend.libusb1
import usb.core

from simulators.shoes.scanners import SCANNERS

ENDPOINT = 0x81
_PRODUCT, _SERIAL = 1, 2  # string descriptors


def _error(number: int) -> Exception:
    kind = usb.core.USBTimeoutError if number == errno.ETIMEDOUT else usb.core.USBError
    error: Exception = kind(os.strerror(number), None, number)
    return error


class _Descriptor(SimpleNamespace):
    def __getattr__(self, name: str) -> int:
        """Every field that does not matter here is zero."""
        return 0


@dataclass(eq=False)
class UsbScanner:
    """One plugging-in of a scanner. Set the `_errno` fields to make it fail."""

    usb_id: str
    is_keyboard: bool
    serial: str | None
    address: int
    packet_bytes: int
    open_errno: int | None = None
    read_errno: int | None = None  # strikes once
    kernel_driver_attached: bool = True
    claimed_by: object = None
    typed_into_console: list[bytes] = field(default_factory=list)
    idle_reads: int = 0
    waiting: deque[bytes] = field(default_factory=deque)


@dataclass(eq=False)
class _Handle:
    device: UsbScanner


class UsbBus(usb.backend.IBackend):  # type: ignore[misc]
    def __init__(self) -> None:
        self._devices: list[UsbScanner] = []
        self._addresses = itertools.count(2)
        self._changed = threading.Condition()

    def plug(self, driver: str, serial: str | None = None, open_errno: int | None = None) -> UsbScanner:
        usb_id = SCANNERS[driver].usb_id
        if usb_id is None:
            raise ValueError(f"{driver} is not a USB driver")
        is_keyboard = driver == "hid_keyboard"
        device = UsbScanner(
            usb_id, is_keyboard, serial, next(self._addresses), 16 if is_keyboard else 64, open_errno
        )
        with self._changed:
            self._devices.append(device)
        return device

    def unplug(self, device: UsbScanner) -> None:
        with self._changed:
            self._devices.remove(device)
            self._changed.notify_all()

    def send(self, device: UsbScanner, reports: Iterable[bytes]) -> None:
        with self._changed:
            (device.typed_into_console if device.kernel_driver_attached else device.waiting).extend(reports)
            self._changed.notify_all()

    @contextlib.contextmanager
    def installed(self) -> Iterator["UsbBus"]:
        """Stands in for libusb throughout this process, for code that takes no backend."""
        with mock.patch.object(usb.backend.libusb1, "get_backend", return_value=self):
            yield self

    # The rest is what pyusb calls.

    def enumerate_devices(self) -> list[UsbScanner]:
        with self._changed:
            return list(self._devices)

    def get_device_descriptor(self, device: UsbScanner) -> _Descriptor:
        vendor, product = (int(part, 16) for part in device.usb_id.split(":"))
        return _Descriptor(
            idVendor=vendor,
            idProduct=product,
            iProduct=_PRODUCT,
            iSerialNumber=_SERIAL if device.serial else 0,
            bNumConfigurations=1,
            address=device.address,
        )

    def get_configuration_descriptor(self, device: UsbScanner, configuration: int) -> _Descriptor:
        return _Descriptor(bNumInterfaces=1, bConfigurationValue=1)

    def get_interface_descriptor(self, device: UsbScanner, number: int, alternate: int, _: int) -> Any:
        if number or alternate:
            raise IndexError("there is one interface")
        return _Descriptor(bNumEndpoints=1, bInterfaceClass=3, bInterfaceProtocol=int(device.is_keyboard))

    def get_endpoint_descriptor(self, device: UsbScanner, *_: int) -> _Descriptor:
        return _Descriptor(bEndpointAddress=ENDPOINT, bmAttributes=3, wMaxPacketSize=device.packet_bytes)

    def open_device(self, device: UsbScanner) -> _Handle:
        if device.open_errno:
            raise _error(device.open_errno)
        handle = _Handle(device)
        self._device(handle)
        return handle

    def close_device(self, handle: _Handle) -> None:
        if handle.device.claimed_by is handle:
            handle.device.claimed_by = None

    def get_configuration(self, handle: _Handle) -> int:
        self._device(handle)
        return 1

    def is_kernel_driver_active(self, handle: _Handle, interface: int) -> bool:
        return self._device(handle).kernel_driver_attached

    def detach_kernel_driver(self, handle: _Handle, interface: int) -> None:
        self._device(handle).kernel_driver_attached = False

    def attach_kernel_driver(self, handle: _Handle, interface: int) -> None:
        if self._device(handle).claimed_by:
            raise _error(errno.EBUSY)
        handle.device.kernel_driver_attached = True

    def claim_interface(self, handle: _Handle, interface: int) -> None:
        if self._device(handle).kernel_driver_attached or handle.device.claimed_by:
            raise _error(errno.EBUSY)
        handle.device.claimed_by = handle

    def release_interface(self, handle: _Handle, interface: int) -> None:
        self._device(handle).claimed_by = None

    def clear_halt(self, handle: _Handle, endpoint: int) -> None:
        self._device(handle)

    def ctrl_transfer(
        self, handle: _Handle, kind: int, request: int, value: int, index: int, buffer: Any, timeout: int
    ) -> int:
        """Answers requests for strings. The first is the list of languages: US English."""
        text = ("\u0409", "Simulated scanner", self._device(handle).serial or "")[value & 0xFF]
        encoded = text.encode("utf-16-le")
        return self._fill(buffer, bytes([len(encoded) + 2, 3]) + encoded)

    def intr_read(self, handle: _Handle, endpoint: int, interface: int, buffer: Any, timeout_ms: int) -> int:
        with self._changed:
            if not self._changed.wait_for(lambda: self._device(handle).waiting, timeout_ms / 1000):
                handle.device.idle_reads += 1
                number, handle.device.read_errno = handle.device.read_errno, None
                raise _error(number or errno.ETIMEDOUT)
            report = handle.device.waiting.popleft()
        if len(report) > len(buffer):
            raise _error(errno.EOVERFLOW)
        return self._fill(buffer, report)

    def _device(self, handle: _Handle) -> UsbScanner:
        if handle.device not in self._devices:
            raise _error(errno.ENODEV)
        return handle.device

    @staticmethod
    def _fill(buffer: Any, data: bytes) -> int:
        buffer[: len(data)] = array.array("B", data)
        return len(data)

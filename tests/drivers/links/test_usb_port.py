"""The USB port, through the real pyusb code."""

import contextlib
import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import usb.backend.libusb1

from drivers.links.link import LinkError
from drivers.links.usb_port import HidKind, UsbAddress, UsbPort
from simulators.shoes.scanners import SCANNERS
from simulators.shoes.usb_bus import UsbBus
from tests.support.devices.shoes import listening, outcomes, shoe_settings

KEYBOARD = "05e0:1200"


def opened(bus, serial=None, kind=HidKind.KEYBOARD):
    return contextlib.closing(UsbPort(UsbAddress(KEYBOARD, serial), kind, bus))


def refusal(*arguments, **keys):
    with pytest.raises(LinkError) as caught, opened(*arguments, **keys) as port:
        port.read()
    return caught.value.code


@pytest.mark.parametrize("driver", ["hid_keyboard", "hid_pos"])
def test_a_scanner_is_awaited_read_and_found_again_after_a_replug(driver):
    bus, scanner = UsbBus(), SCANNERS[driver]()
    with bus.installed(), listening(shoe_settings(driver)) as heard:
        heard.until(lambda: heard.errors == ["usb_missing"])
        for count, card in enumerate(["QS", "2D"], 1):
            device = bus.plug(driver)
            heard.until(lambda count=count: heard.connections == count)
            bus.send(device, scanner.scan(card))
            heard.until(lambda count=count: len(heard.readings) == count)
            bus.unplug(device)
    assert outcomes(heard.readings) == ["QS", "2D"]
    assert heard.errors[1] == "usb_unplugged"


def test_two_alike_are_told_apart_by_serial_number():
    bus = UsbBus()
    bus.plug("hid_keyboard", "S0", open_errno=errno.EACCES)
    first, second = bus.plug("hid_keyboard", "S1"), bus.plug("hid_keyboard", "S2")
    assert refusal(bus) == "usb_ambiguous"
    with opened(bus, "S2"):
        assert (first.kernel_driver_attached, second.kernel_driver_attached) == (True, False)


def test_a_scanner_with_another_serial_number_is_not_taken():
    bus = UsbBus()
    bus.plug("hid_keyboard", "S1")
    bus.plug("hid_keyboard")
    assert refusal(bus, "S2") == "usb_missing"


@pytest.mark.parametrize(
    ("field", "number", "code"),
    [
        ("open_errno", errno.EACCES, "usb_permission"),
        ("open_errno", errno.EIO, "usb_sandboxed"),
        ("open_errno", errno.EPERM, "usb_sandboxed"),
        ("read_errno", errno.ENODEV, "usb_unplugged"),
        ("read_errno", errno.EOVERFLOW, "usb_overflow"),
        ("read_errno", errno.EPIPE, "usb_stalled"),
        ("read_errno", errno.EIO, "usb_lost"),
    ],
)
def test_each_error_has_its_own_code_and_the_kernel_gets_the_device_back(field, number, code):
    bus = UsbBus()
    device = bus.plug("hid_keyboard")
    setattr(device, field, number)
    assert refusal(bus) == code
    assert (device.kernel_driver_attached, device.claimed_by) == (True, None)


def test_a_second_opener_is_refused_and_disturbs_nothing():
    bus = UsbBus()
    device = bus.plug("hid_keyboard")
    with opened(bus) as port:
        assert refusal(bus) == "usb_busy"
        bus.send(device, [bytes(8)])
        assert port.read() == bytes(8)


def test_catching_up_trusts_an_empty_read_only_if_it_has_just_ended(monkeypatch):
    bus, clock = UsbBus(), SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr("drivers.links.usb_port.time", clock)
    device = bus.plug("hid_keyboard")
    with opened(bus) as port, ThreadPoolExecutor(1) as reader:
        assert reader.submit(lambda: port.wait() or port.read()).result() == b""
        clock.monotonic = lambda: 100.026
        assert (port.read(), device.idle_reads) == (b"", 1)
        bus.send(device, [bytes(8)])
        clock.monotonic = lambda: 100.03
        assert port.read() == bytes(8)


def test_a_scanner_in_the_wrong_mode_is_left_alone():
    bus = UsbBus()
    device = bus.plug("hid_keyboard")
    assert refusal(bus, kind=HidKind.POINT_OF_SALE) == "usb_wrong_mode"
    assert device.kernel_driver_attached


def test_a_missing_libusb_is_explained(monkeypatch):
    monkeypatch.setattr(usb.backend.libusb1, "get_backend", lambda: None)
    assert refusal(None) == "usb_no_library"


def test_serial_drivers_load_no_usb_code():
    program = "import sys, drivers.registry; sys.exit('usb' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_ids_are_checked_and_tidied():
    assert shoe_settings("hid_pos", usb="0x0C2E:0x0B07").address == "USB 0c2e:0b07"
    with pytest.raises(ValueError, match="as lsusb prints them"):
        shoe_settings("hid_pos", usb="/dev/hidraw0")

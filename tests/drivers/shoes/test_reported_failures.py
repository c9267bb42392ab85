"""Failures that users of other projects have reported with these devices and libraries."""

import contextlib
import errno

import pytest
import usb.core
import usb.util

from drivers.links.link import LinkError
from drivers.links.usb_port import HidKind, UsbAddress, UsbPort
from drivers.readings import Misread, Scanned
from simulators.pty_port import PtyPort
from simulators.shoes.deck import DIGIT_CODES
from simulators.shoes.scanners import KeyboardScanner, PointOfSaleScanner
from simulators.shoes.usb_bus import ENDPOINT, UsbBus
from tests.support.devices.shoes import feed, listening, outcomes, shoe_settings


def keyboard_port(bus, serial=None):
    return contextlib.closing(UsbPort(UsbAddress("05e0:1200", serial), HidKind.KEYBOARD, bus))


def test_resource_busy_until_the_kernel_driver_is_detached():  # pyusb 76
    bus = UsbBus()
    device = bus.plug("hid_keyboard")
    with pytest.raises(usb.core.USBError, match="busy"):
        usb.core.find(backend=bus).read(ENDPOINT, 8)
    with keyboard_port(bus) as port:
        bus.send(device, [b"to port."])
        assert port.read() == b"to port."
    bus.send(device, [b"to shell"])
    assert device.typed_into_console == [b"to shell"]


def test_an_idle_timeout_is_no_error():  # pyusb 314
    bus, settings = UsbBus(), shoe_settings("hid_pos")
    device = bus.plug("hid_pos")
    with listening(settings, settings.link(bus)) as heard:
        heard.until(lambda: device.idle_reads >= 3)
        bus.send(device, PointOfSaleScanner().scan("JC"))
        heard.until(lambda: heard.readings)
    assert (heard.readings, heard.errors, heard.connections) == ([Scanned("JC")], [], 1)


def test_no_overflow_from_a_read_smaller_than_the_packet():  # python-seabreeze 190
    bus, report = UsbBus(), bytes(range(9))
    device = bus.plug("hid_keyboard")
    with keyboard_port(bus) as port:
        bus.send(device, [report])
        assert port.read() == report
    naive = usb.core.find(backend=bus)
    naive.detach_kernel_driver(0)
    bus.send(device, [report])
    with pytest.raises(usb.core.USBError) as caught:
        naive.read(ENDPOINT, 8)
    assert caught.value.errno == errno.EOVERFLOW


def test_unplugged_in_mid_scan_the_half_code_does_not_join_the_next():  # pyusb 405
    bus, settings = UsbBus(), shoe_settings("hid_keyboard")
    ten = [bytes([0, 0, usage, 0, 0, 0, 0, 0]) for usage in (0x1E, 0x27)]
    device = bus.plug("hid_keyboard")
    with listening(settings, settings.link(bus)) as heard:
        heard.until(lambda: heard.connections == 1)
        bus.send(device, ten)
        heard.until(lambda: heard.reads == 2)
        bus.unplug(device)
        device = bus.plug("hid_keyboard")
        heard.until(lambda: heard.connections == 2)
        bus.send(device, KeyboardScanner().send("10"))
        heard.until(lambda: heard.readings)
    assert heard.readings == [Misread("10")]


@pytest.mark.parametrize("serial", [None, "S1"])
def test_permission_denied_or_no_langid_without_a_udev_rule(serial):  # pyusb 237
    bus = UsbBus()
    bus.plug("hid_keyboard", "S1", open_errno=errno.EACCES)
    with pytest.raises(ValueError, match="no langid"):
        usb.util.get_string(usb.core.find(backend=bus), 2)
    with pytest.raises(LinkError, match=r"Permission denied.*udev rule"):
        keyboard_port(bus, serial)


def test_half_a_line_returned_on_timeout(tmp_path):  # pyserial 248
    settings = shoe_settings("barcode", port=str(tmp_path / "shoe"))
    with PtyPort(settings.address) as pty, listening(settings) as heard:
        heard.until(lambda: heard.connections)
        pty.write(b"1010")
        heard.until(lambda: heard.reads)
        assert heard.readings == []
        pty.write(b"5\r4130\r")
        heard.until(lambda: len(heard.readings) == 2)
    assert heard.readings == [Misread("10105"), Scanned("KD")]


def test_a_code_sent_twice_over_in_one_line():  # chez-betty 298
    assert shoe_settings("barcode").decoder().feed(b"10101010\r", 0) == [Misread("10101010")]


def test_azerty_turning_digits_into_punctuation():  # barcode-to-pc-server 166
    french, american = KeyboardScanner(), KeyboardScanner()
    french.layout = "azerty"
    decoder = shoe_settings("hid_keyboard", layout="azerty").decoder()
    assert feed(decoder, french.scan("2S")) == [Scanned("2S")]
    assert feed(decoder, american.scan("2S"))[0] == Misread("&àéà")

    misread, advice = feed(shoe_settings("hid_keyboard").decoder(), french.scan("2S"))
    assert misread == Misread("!)@)")
    assert 'layout = "azerty"' in advice.message


def test_num_lock_before_the_data():  # usb_barcode_scanner 7
    decoder, num_lock = shoe_settings("hid_keyboard").decoder(), [b"\0\0\x53\0\0\0\0\0", bytes(8)]
    readings = feed(decoder, num_lock + KeyboardScanner().scan("8D") + num_lock) + decoder.tick(5)
    assert readings == [Scanned("8D")]


@pytest.mark.parametrize("seed", range(8))
def test_a_long_code_over_several_reports(tmp_path, seed):  # node-hid 255
    codes = {card: f"{'7' * 56}]{code}{'7' * 60}" for card, code in DIGIT_CODES.items()}
    deck = tmp_path / "deck.csv"
    deck.write_text("".join(f"{code},{card}\n" for card, code in codes.items()))
    reports = PointOfSaleScanner(seed, codes).scan("QH")
    assert len(reports) == 3
    assert outcomes(feed(shoe_settings("hid_pos", card_map=str(deck)).decoder(), reports)) == ["QH"]

"""What scanners put around a code spoils nothing, and what they leave out is named."""

import pytest

from drivers.readings import Misread, Notice, Scanned
from simulators.shoes.scanners import SCANNERS
from tests.drivers.shoes.test_protocols import ACK, RESENT, SCAN, decoder, keys, packet, report
from tests.support.devices.shoes import feed, outcomes

FIVE_OF_SPADES = keys("00001e", "000027", "000022", "000027")
ENTER = keys("000028", "00")


def said(driver, reads, **settings):
    """Cards, "misread" and notice codes, once the line has been quiet."""
    shoe = decoder(driver, **settings)
    readings = feed(shoe, reads, 100) + shoe.tick(101)
    assert not shoe.mid_scan
    return outcomes(readings) + [reading.code for reading in readings if isinstance(reading, Notice)]


def framed(driver, text):
    if driver == "hid_pos":
        return [report(bytes([2, len(text)]) + b"]C0" + text)]
    return [packet(text)] if driver == "zebra_ssi" else [bytes([byte]) for byte in text]


def alt(*numbers):
    reports = []
    for number in numbers:
        for digit in number:
            reports += keys(f"0400{0x59 + (int(digit) - 1) % 10:02x}", "04")
        reports += keys("00")
    return reports


@pytest.mark.parametrize("driver", ["barcode", "zebra_ssi", "hid_pos"])
@pytest.mark.parametrize(
    "text",
    [b"1050\r\n", b"1050\t", b"\0\x001050\0\r\0\0\0\0", b"1050\r\x1b[B", b"1050\x1bOC", b"\x021050\x03"],
)
def test_padding_around_a_code_is_harmless(driver, text):
    assert said(driver, framed(driver, text) * 2) == ["5S", "5S"]


@pytest.mark.parametrize("driver", ["barcode", "zebra_ssi", "hid_pos"])
@pytest.mark.parametrize("text", [b"10\x0050\r", b"10\t50\r", b"10\x1b[B50\r", b"1050\x1b[Z\r"])
def test_the_same_inside_a_code_is_a_misread(driver, text):
    assert set(said(driver, framed(driver, text))) == {"misread"}


@pytest.mark.parametrize("driver", ["zebra_ssi", "hid_pos"])
def test_a_packet_of_padding_is_harmless_only_behind_a_scan(driver):
    assert said(driver, framed(driver, b"1050") + framed(driver, b"\n")) == ["5S"]
    assert said(driver, framed(driver, b"\n")) == ["misread"]


def test_a_scan_that_arrives_as_nuls_does_not_vanish():
    assert said("barcode", [b"\0"]) == []
    assert said("barcode", [bytes(12)]) == ["scan_only_nuls"]


@pytest.mark.parametrize(
    "suffix",
    [
        [*ENTER, *keys("01000d")],  # Ctrl+J
        keys("010010", "10000d"),  # Ctrl+M, then right Ctrl+J
        [*ENTER, *keys("000051")],  # down arrow
        keys("00004f"),  # right arrow alone
        [*keys("03001f"), *ENTER, *keys("03001f")],  # Ctrl+@
        alt("013", "010"),
    ],
)
def test_a_keyboards_suffixes_are_harmless(suffix):
    assert said("hid_keyboard", [*FIVE_OF_SPADES, *suffix] * 2) == ["5S", "5S"]


@pytest.mark.parametrize("numbers", [("049", "048", "053", "048"), ("49", "0048", "53", "48")])
def test_alt_and_keypad_digits_are_read_in_any_layout(numbers):
    assert said("hid_keyboard", alt(*numbers) + ENTER, layout="azerty") == ["5S"]


@pytest.mark.parametrize(
    "reports",
    [alt("049048053048") + ENTER, alt("999") + ENTER, alt("049")[:-1], alt("049")[:-1] + keys("040028")],
)
def test_alt_digits_that_cannot_be_read_name_the_setting(reports):
    assert said("hid_keyboard", reports) == ["misread", "keyboard_alt_keypad"]


def test_the_first_alt_digit_already_stops_bets():
    keyboard = decoder("hid_keyboard")
    assert (feed(keyboard, alt("049")[:1]), keyboard.mid_scan) == ([], True)


@pytest.mark.parametrize("driver", ["barcode", "hid_keyboard"])
def test_only_a_whole_code_is_said_to_lack_its_ending(driver):
    for seed in range(10):
        scanner = SCANNERS[driver](seed)
        assert said(driver, scanner.unended("5S")) == ["misread", "scan_no_ending"]
        assert said(driver, scanner.fault("half", "5S")) == ["misread"]


@pytest.mark.parametrize("data", [b"\x02\x05]X0P1050", b"\x02\x08P]X01050", b"\x02\x08]X0P1050"])
def test_an_identifier_may_stand_on_either_side_of_the_prefix(data):
    assert said("hid_pos", [report(data)], prefix="P") == ["5S"]


def test_ssi_deals_no_resend_of_a_scan_from_before_the_connection():
    ssi = decoder("zebra_ssi")
    ssi.distrust_resends(100)
    ack, notice, misread = ssi.feed(RESENT, 101)
    assert (ack, notice.code, misread) == (ACK, "stale_input", Misread("1010"))
    assert ssi.feed(RESENT, 103) == [ACK]
    assert ssi.feed(SCAN, 104) == [ACK, Scanned("AS")]

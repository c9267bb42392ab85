"""Each protocol's particulars, from bytes written out in full."""

import pytest

from drivers.readings import Misread, Notice, Scanned, Send
from simulators.shoes.deck import CARDS
from simulators.shoes.scanners import KeyboardScanner, ZebraScanner
from tests.support.devices.shoes import feed, outcomes, shoe_settings

ACK = Send(bytes.fromhex("04 D0 04 00 FF 28"))
NAK = Send(bytes.fromhex("05 D1 04 00 01 FF 25"))
SCAN = bytes.fromhex("09 F3 00 00 03 31 30 31 30 FE 3F")
RESENT = bytes.fromhex("09 F3 00 01 03 31 30 31 30 FE 3E")


def decoder(driver, **keys):
    return shoe_settings(driver, **keys).decoder()


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"1010\r4130\n2100\r\n\r\n", [Scanned("AS"), Scanned("KD"), Scanned("TH")]),
        (b"\x023020\x03\r\n", [Scanned("2C")]),
        (b"]A01010\r", [Scanned("AS")]),
        (b"NR\r", [Misread("NR")]),
        (b"10\x024130\x03", [Misread("10"), Scanned("KD")]),
        (b"1010\x024130\x03", [Misread("1010"), Scanned("KD")]),
        (b" 1010\r1140\r1011\r", [Misread(" 1010"), Misread("1140"), Misread("1011")]),
        (b"\x1b[2J\r", [Misread("\\x1b[2J")]),
    ],
)
def test_barcode(data, expected):
    assert decoder("barcode").feed(data, 0) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b" [Game]<Card:4S> \r\n[Manual Burn Cards]<Card:10H>\0[Game]<Card:TD>", ["4S", "TH", "TD"]),
        (b"[Game]<Alarm:E3 Card Not Read>[GameAlarm]<Alarm:E3>[Game]<Game>", ["misread"] * 3),
        (b"[Game]<Card:4[Game]<Card:5S>", ["misread", "5S"]),
        (b"ard:4S><Card:4S>[Diagnostic]<Card:4S>", ["misread"] * 3),
        (b"[Game]<Cbrd:4S>[Game]<Card:1S>[Game]<Card:4X>", ["misread"] * 3),
    ],
)
def test_beetek(data, expected):
    assert outcomes(decoder("beetek").feed(data, 0)) == expected


def test_beetek_warnings_and_chatter_hold_no_hand():
    readings = decoder("beetek").feed(b"<W0x01>[Game]<W0x02>[Diagnostic]<Ready>", 0)
    assert [reading.code for reading in readings] == ["shoe_warning", "shoe_warning", "shoe_message"]


def packet(text, status=0, opcode=0xF3, source=0):
    body = bytes([len(text) + 5, opcode, source, status, 3]) + text
    return body + (0x10000 - sum(body)).to_bytes(2, "big")


def test_ssi_acknowledges_a_resend_and_marks_it():
    ssi = decoder("zebra_ssi")
    assert ssi.feed(SCAN, 100) == [ACK, Scanned("AS")]
    assert ssi.feed(RESENT, 102) + ssi.feed(RESENT, 104) == [ACK, Scanned("AS", resent=True)] * 2


def test_ssi_deals_the_resend_of_a_scan_that_never_arrived():
    ssi = decoder("zebra_ssi")
    assert ssi.feed(RESENT, 0) == [ACK, Scanned("AS")]
    assert ssi.feed(packet(b"4130", status=1), 1) == [ACK, Scanned("KD")]
    assert ssi.feed(packet(b"4130", status=1), 60) == [ACK, Scanned("KD")]


def test_ssi_reports_a_resent_no_read_once():
    ssi = decoder("zebra_ssi")
    assert feed(ssi, [packet(b"NR"), packet(b"NR", status=1)]) == [ACK, Misread("NR"), ACK]


@pytest.mark.parametrize("bit", range(len(SCAN) * 8))
def test_ssi_asks_again_after_any_flipped_bit(bit):
    ssi = decoder("zebra_ssi")
    readings = ssi.feed((int.from_bytes(SCAN) ^ 1 << bit).to_bytes(len(SCAN)), 0) + ssi.tick(0.25)
    assert (outcomes(readings), readings[-1]) == (["misread"], NAK)
    assert ssi.feed(RESENT, 0.3) == [ACK, Scanned("AS")]


def test_ssi_recovers_a_damaged_scan_from_the_simulator():
    ssi, scanner = decoder("zebra_ssi"), ZebraScanner()
    *_, nak = feed(ssi, scanner.damaged("9C")) + ssi.tick(0.25)
    ack, card = feed(ssi, scanner.receive(nak.data), 0.3)
    assert (card, scanner.receive(ack.data), scanner.resend()) == (Scanned("9C"), [], [])


def test_ssi_joins_continued_packets_once():
    ssi = decoder("zebra_ssi")
    first = [packet(b"10", 2), packet(b"10", 3), packet(b"10"), packet(b"10", 1)]
    all_again = [packet(b"10", 3), packet(b"10", 1)]
    scans = [reading for reading in feed(ssi, first + all_again) if reading != ACK]
    assert scans == [Scanned("AS"), Scanned("AS", resent=True), Scanned("AS", resent=True)]


def test_ssi_takes_no_card_from_the_resent_end_of_a_long_code():
    ssi = decoder("zebra_ssi")
    assert outcomes(ssi.feed(packet(b"999", 2), 0) + ssi.feed(RESENT, 2)) == ["misread", "misread"]


def test_ssi_answers_events_but_not_answers_or_its_own_echo():
    others = [packet(b"", opcode=0xF6), packet(b"", opcode=0xD1), ACK.data, packet(b"1010", source=4)]
    assert feed(decoder("zebra_ssi"), others) == [ACK]


def test_ssi_turns_packets_on_when_it_hears_plain_text():
    ssi, scanner = decoder("zebra_ssi"), ZebraScanner()
    scanner.sends_packets = False
    misread, notice, wake = feed(ssi, scanner.scan("AS")) + ssi.tick(0.25)
    assert (misread, notice.code, wake) == (Misread("1010"), "ssi_raw_text", Send(b"\0"))
    (command,) = ssi.tick(0.35)
    assert command.data == bytes.fromhex("07 C6 04 00 FF EE 01 FD 41")
    assert outcomes(feed(ssi, scanner.receive(wake.data + command.data) + scanner.scan("AS"), 1)) == ["AS"]


def keys(*reports):
    return [bytes.fromhex(report).ljust(8, b"\0") for report in reports]


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        (keys("000021", "0000211e", "00001e20", "000027", "000028"), Scanned("KD")),  # keys overlap
        (keys("0000211e202728"), Scanned("KD")),  # all in one report
        (keys("00005c", "000059", "00005b", "000062", "000058"), Scanned("KD")),  # the keypad
        (keys("000021", "000021", "00001e", "000020", "000027", "00002b"), Scanned("KD")),  # one is held
        (keys("00000b", "000017", "00", "000017", "000013", "020033", "000028"), Misread("http:")),
        (keys("00001e", "000027", "20001e", "000027", "000028"), Misread("10!0")),
        (keys("00001e", "000027", "00001e", "010027", "000028"), Misread("101\ufffd")),  # Ctrl
        (keys("00001e", "000027", "00003a", "00001e", "000027", "000028"), Misread("10\ufffd10")),
        (keys("00001e27", "0000010101010101", "00", "00001e27", "000028"), Misread("10\ufffd10")),
    ],
)
def test_keyboard_with_and_without_a_report_id(reports, expected):
    assert feed(decoder("hid_keyboard"), reports) == [expected]
    assert feed(decoder("hid_keyboard"), [b"\x02" + report for report in reports]) == [expected]


@pytest.mark.parametrize("layout", ["us", "qwertz", "azerty"])
def test_keyboard_layouts(layout):
    scanner, text = KeyboardScanner(), "abcdefghijklmnopqrstuvwxyz0123456789AMQWYZ"
    scanner.layout = layout
    assert feed(decoder("hid_keyboard", layout=layout), scanner.send(text)) == [Misread(text)]


def test_keyboard_reads_either_case_only_after_caps_lock():
    keyboard, lower = decoder("hid_keyboard", card_map="letters"), KeyboardScanner().send("h12")
    assert feed(keyboard, lower) == [Misread("h12")]
    assert feed(keyboard, keys("000039", "00") + lower) == [Scanned("QH")]


def report(start, more=0):
    return start.ljust(63, b"\0") + bytes([more])


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (report(b"\x02\x05]C01010\r"), [Scanned("AS")]),
        (report(b"\x02\x041010"), [Scanned("AS")]),
        (report(b"\x02\x04\x00]C01010", more=0xFE), [Scanned("AS")]),
        (report(b"\x02\x03]C01010"), [Misread("101")]),
        (report(b"\x02\x04]X01010"), [Scanned("AS")]),
        (report(b"\x02\x04\x00]X01010"), [Scanned("AS")]),
        (report(b"\x02\x07]X01010"), [Scanned("AS")]),  # the identifier is part of the data
        (report(b"\x02\x07]X0]X01010"), [Scanned("AS")]),  # it is in both places
        (report(b"\x02\x02]X0NR"), [Misread("NR")]),
        (report(b"\x02\x04\x00]Z61010"), []),
        (report(b"\x03\x041010"), []),
    ],
)
def test_point_of_sale(data, expected):
    assert decoder("hid_pos").feed(data, 0) == expected


def test_only_a_wrong_layout_earns_advice():
    scanner, keyboard = KeyboardScanner(), decoder("hid_keyboard", layout="azerty")
    for card in CARDS:
        misread, notice = feed(keyboard, scanner.scan(card))
        assert isinstance(misread, Misread)
        assert 'layout = "us"' in notice.message
    assert not any(isinstance(reading, Notice) for reading in feed(keyboard, scanner.misread()))

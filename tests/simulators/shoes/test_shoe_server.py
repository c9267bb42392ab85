import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from drivers.errors import UserError
from drivers.readings import Scanned, Send
from simulators.shoes.deck import CARDS, DIGIT_CODES, Shoe
from simulators.shoes.scanners import SCANNERS
from simulators.shoes.server import SERIAL_DRIVERS, ShoeServer
from simulators.shoes.silent_errors import cards_read
from tests.support.devices.shoes import listening, outcomes, shoe_settings, wait_until


def test_a_shoe_holds_whole_decks_in_an_order_that_the_seed_repeats():
    first, again, other = ([shoe.draw() for _ in range(104)] for shoe in (Shoe(2, 1), Shoe(2, 1), Shoe(2, 2)))
    assert Counter(first) == dict.fromkeys(CARDS, 2)
    assert first == again != other


@pytest.mark.parametrize("driver", [driver for driver in SERIAL_DRIVERS if driver in SCANNERS])
def test_cards_reach_the_real_serial_link_before_and_after_a_replug(tmp_path, driver):
    settings = shoe_settings(driver, port=str(tmp_path / "shoe"))
    with ShoeServer(settings.address, driver) as shoe, listening(settings) as heard:
        heard.until(lambda: heard.connections == 1)
        shoe.scan("TS")
        shoe.misread()
        heard.until(lambda: outcomes(heard.readings) == ["TS", "misread"])
        shoe.unplug()
        heard.until(lambda: heard.errors)
        shoe.plug()
        heard.until(lambda: heard.connections == 2)
        shoe.scan("3H")
        heard.until(lambda: "3H" in outcomes(heard.readings))
    assert not (tmp_path / "shoe").is_symlink()


def test_silent_errors_reach_the_driver_as_good_scans(tmp_path):
    settings = shoe_settings("barcode", port=str(tmp_path / "shoe"))
    with ShoeServer(settings.address) as shoe, listening(settings) as heard:
        heard.until(lambda: heard.connections)
        shoe.scan_wrongly("missed", "2S")
        shoe.scan_wrongly("flipped", "8D")
        shoe.scan_wrongly("quick_twin", "KH")
        shoe.scan_wrongly("read_twice", "3C")
        heard.until(lambda: len(heard.readings) == 5)
    assert outcomes(heard.readings) == ["9D", "KH", "KH", "3C", "KH"]


def test_every_card_can_be_flipped_into_another_by_one_bit():
    for card in CARDS:
        (other,) = cards_read("flipped", card, None, Random(0))
        changes = [ord(a) ^ ord(b) for a, b in zip(DIGIT_CODES[card], DIGIT_CODES[other], strict=True)]
        assert sorted(changes)[-2:] in ([0, 1], [0, 2], [0, 4], [0, 8])


def test_a_zebra_resends_until_it_is_acknowledged(tmp_path, monkeypatch):
    monkeypatch.setattr("simulators.shoes.server.RESEND_SECONDS", 0.05)
    settings = shoe_settings("zebra_ssi", port=str(tmp_path / "shoe"))
    with ShoeServer(settings.address, "zebra_ssi") as shoe, listening(settings) as heard:
        heard.until(lambda: heard.connections)
        shoe.scan("AS")
        heard.until(lambda: heard.readings.count(Scanned("AS", resent=True)) == 2)
        monkeypatch.setattr("simulators.shoes.server.RESEND_SECONDS", 3600)
        shoe.scan("KD")
        assert shoe.scanner.awaits_acknowledgement
        heard.link.send(next(reading.data for reading in heard.readings if isinstance(reading, Send)))
        wait_until(lambda: not shoe.scanner.awaits_acknowledgement)


def test_a_usb_driver_has_no_pty(tmp_path):
    with pytest.raises(UserError, match="not for 'hid_pos'"):
        ShoeServer(tmp_path / "shoe", "hid_pos")


def test_the_command_deals_what_is_typed_and_tidies_up(tmp_path):
    settings = shoe_settings("beetek", port=str(tmp_path / "shoe"))
    command = [sys.executable, "-m", "simulators.cli.main", "shoe", "--driver", "beetek", "--seed", "3"]
    with (
        subprocess.Popen([*command, "--port", settings.address], stdin=subprocess.PIPE) as process,
        listening(settings) as heard,
    ):
        try:
            heard.until(lambda: heard.connections)
            process.stdin.write(b"10h\nwhat\xff\nno_read\nagain\nmissed\n\n")
            process.stdin.close()
            heard.until(lambda: len(heard.readings) == 4)
        finally:
            process.terminate()
    cards = Shoe(seed=3)
    unread, _missed, last = (cards.draw() for _ in range(3))
    assert outcomes(heard.readings) == ["TH", "misread", unread, last]
    assert (process.returncode, (tmp_path / "shoe").is_symlink()) == (0, False)

"""What every shoe driver promises, whatever its protocol."""

import pickle
import random

import pytest

from drivers.readings import Misread, Scanned
from drivers.registry import SHOES
from simulators.shoes.deck import CARDS, LETTER_CODES
from simulators.shoes.scanners import FAULTS, SCANNERS
from tests.support.devices.shoes import feed, outcomes, shoe_settings

SEEDS = range(40)  # enough to meet each of the simulators' habits
SERIAL = [driver for driver in SCANNERS if SCANNERS[driver].usb_id is None]
MAPPED = [driver for driver in SCANNERS if "card_map" in SHOES[driver].model_fields]

every_driver = pytest.mark.parametrize("driver", SCANNERS)


@every_driver
def test_every_card_is_read_as_itself(driver):
    for seed in SEEDS:
        decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver](seed)
        for card in CARDS:
            assert outcomes(feed(decoder, scanner.scan(card))) == [card]
        assert decoder.frames == {"ok": 52}
        assert decoder.tick(60) == []


@pytest.mark.parametrize("driver", MAPPED)
def test_the_card_map_decides_what_a_code_means(driver):
    decoder = shoe_settings(driver, card_map="letters").decoder()
    lettered, numbered = SCANNERS[driver](codes=LETTER_CODES), SCANNERS[driver]()
    assert outcomes(feed(decoder, [read for card in CARDS for read in lettered.scan(card)])) == list(CARDS)
    assert outcomes(feed(decoder, numbered.scan("AS"))) == ["misread"]


@pytest.mark.parametrize("driver", MAPPED)
def test_a_prefix_that_is_set_is_required(driver):
    decoder, scanner = shoe_settings(driver, prefix="T7").decoder(), SCANNERS[driver](0)
    reads = scanner.send("T74130") + scanner.send("4130")
    assert outcomes(feed(decoder, reads)) == ["KD", "misread"]


@every_driver
def test_the_same_card_twice_is_left_for_the_table_to_judge(driver):
    decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver]()
    readings = feed(decoder, scanner.scan("7H") + scanner.scan("7H"))
    assert [reading for reading in readings if isinstance(reading, Scanned)] == [Scanned("7H")] * 2


@every_driver
@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_scan_is_one_misread_and_spoils_no_other(driver, fault):
    for seed in SEEDS:
        decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver](seed)
        for second, card in enumerate(CARDS):
            readings = feed(decoder, scanner.fault(fault, card), second) + decoder.tick(second + 0.6)
            assert outcomes(readings) == ["misread"]
            assert outcomes(feed(decoder, scanner.scan(card), second + 0.7)) == [card]


@every_driver
def test_two_halves_a_pause_apart_make_no_card_even_with_no_tick_between(driver):
    for seed in SEEDS:
        decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver](seed)
        readings = feed(decoder, scanner.fault("half", "AS"), 0)
        readings += feed(decoder, scanner.send("10"), 5) + decoder.tick(10)
        assert outcomes(readings) == ["misread", "misread"]


@every_driver
def test_a_scan_is_known_to_be_under_way_until_it_is_reported(driver):
    decoder = shoe_settings(driver).decoder()
    assert not decoder.mid_scan
    assert (feed(decoder, SCANNERS[driver]().fault("half", "AS")), decoder.mid_scan) == ([], True)
    assert (outcomes(decoder.tick(1)), decoder.mid_scan) == (["misread"], False)


@every_driver
def test_silence_is_no_fault(driver):
    decoder = shoe_settings(driver).decoder()
    assert decoder.tick(0) + decoder.feed(b"", 1) + decoder.tick(86_400) == []
    assert decoder.fault is None


@every_driver
def test_noise_is_never_a_card_and_is_safe_to_show(driver):
    decoder, chance = shoe_settings(driver).decoder(), random.Random(1)
    misreads = 0
    for step in range(1500):
        size = chance.choice([8, 9, 64, chance.randrange(1, 80)])
        for reading in decoder.feed(chance.choice([b"", b"\2"]) + chance.randbytes(size), step * 0.3):
            assert not isinstance(reading, Scanned)
            if isinstance(reading, Misread):
                misreads += 1
                assert reading.text.isprintable()
                assert len(reading.text) <= 256
    assert misreads


@pytest.mark.parametrize("driver", SERIAL)
def test_how_the_bytes_are_cut_changes_nothing(driver):
    for seed in range(60):
        chance, scanner = random.Random(seed), SCANNERS[driver](seed)
        reads = []
        for card in chance.sample(CARDS, 12):
            reads += (
                scanner.scan(card) if chance.random() < 0.8 else scanner.fault(chance.choice(FAULTS), card)
            )
        reads += [b"7" * 300, *scanner.scan("AS")]
        stream = b"".join(reads)
        results = []
        for cut in ([stream], reads, [bytes([byte]) for byte in stream]):
            decoder = shoe_settings(driver).decoder()
            results.append(feed(decoder, cut) + decoder.tick(1))
        assert results[0] == results[1] == results[2]


@every_driver
def test_an_endless_line_is_refused_at_once_and_not_kept(driver):
    decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver](0)
    endless = {
        "hid_keyboard": [bytes([0, 0, 0x1E + key, 0, 0, 0, 0, 0]) for key in range(10)] * 30,
        "hid_pos": [b"\x02\x38" + b"7" * 61 + b"\x01"] * 10,
    }.get(driver, [b"7" * 4096])
    assert outcomes(feed(decoder, endless)) == ["misread"]
    assert feed(decoder, endless * 20) == []
    held = [value for value in vars(decoder).values() if isinstance(value, str | bytes | bytearray | list)]
    assert len(pickle.dumps(held)) < 1000
    decoder.tick(1)
    assert outcomes(feed(decoder, scanner.scan("QS"), 2)) == ["QS"]


@pytest.mark.parametrize("driver", SERIAL)
def test_a_card_drowned_in_lasting_noise_is_still_a_misread(driver):
    decoder, scanner = shoe_settings(driver).decoder(), SCANNERS[driver](1)
    for step in range(100):
        decoder.feed(b"7" * 100, step / 10)
    readings = feed(decoder, scanner.scan("QS"), 10)
    for step in range(101, 112):
        readings += decoder.feed(b"7" * 100, step / 10)
    assert "misread" in outcomes(readings)

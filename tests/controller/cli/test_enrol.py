"""`tableside enrol`, as a process with a scanner on a pty."""

import contextlib
import signal
import subprocess
import sys

import pytest

from controller.cli.setup.enrol import enrol
from drivers.errors import UserError
from drivers.shoes.card_file import load_card_map
from drivers.shoes.enrolment import Enrolment
from simulators.shoes.deck import CARDS
from simulators.shoes.server import ShoeServer
from tests.support.devices.links import SerialServer

CODES = {card: f"0{number}7" for number, card in enumerate(CARDS, 500)}


def write_config(folder, driver, more=""):
    config = folder / "table.toml"
    config.write_text(
        '[table]\nid = "t"\ngame = "red_dog"\ncurrency = "EUR"\nstate_dir = "state"\n'
        f'[shoe]\ndriver = "{driver}"\nport = "{folder / "shoe"}"\ndiscard_seconds = 0.1\n{more}'
    )
    return config


@contextlib.contextmanager
def enrolling(folder):
    command = [sys.executable, "-m", "controller.cli.main", "enrol", folder / "deck.csv"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--config", folder / "table.toml"], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def expect(process, text):
    assert any(text in line for line in process.stdout), f"it never said {text!r}"


def type_line(process, line):
    print(line, file=process.stdin, flush=True)


def test_a_deck_is_enrolled_through_mistakes_and_an_interruption(tmp_path):
    write_config(tmp_path, "zebra_ssi", 'card_map = "deck.csv"')
    with ShoeServer(tmp_path / "shoe", "zebra_ssi", codes=CODES) as shoe:
        with enrolling(tmp_path) as process:
            expect(process, "Scan the ace of spades (1 of 52)")
            shoe.scan("AS")
            shoe.scan("AS")
            expect(process, "05007 is already the ace of spades")
            shoe.misread()
            expect(process, "that scan failed (NR)")
            shoe.scan("9D")
            expect(process, "Scan the three of spades")
            type_line(process, "u")
            expect(process, "is no longer the two of spades")
            shoe.scan("2S")
            expect(process, "Scan the three of spades")
            process.send_signal(signal.SIGINT)
            expect(process, "stopped with 50 cards to go")
            assert process.wait() == 1
        assert not (tmp_path / "deck.csv").exists()

        with enrolling(tmp_path) as process:
            expect(process, "Scan the three of spades (3 of 52)")
            for card in CARDS[2:]:
                shoe.scan(card)
            expect(process, f'card_map = "{tmp_path / "deck.csv"}"')
            assert process.wait() == 0
        assert load_card_map(tmp_path / "deck.csv").cards == {code: card for card, code in CODES.items()}
        assert [path.name for path in tmp_path.glob("deck*")] == ["deck.csv"]

        written = (tmp_path / "deck.csv").read_bytes()
        with enrolling(tmp_path) as process:
            expect(process, "Scan any card")
            shoe.scan("QH")
            expect(process, "That is the queen of hearts")
            type_line(process, "q")
            assert process.wait() == 0
        assert (tmp_path / "deck.csv").read_bytes() == written


def test_a_device_servers_old_scan_is_not_enrolled(tmp_path):
    with contextlib.closing(SerialServer("socket", backlog=b"Port 1\r\n9990\r")) as server:
        config = write_config(tmp_path, "barcode")
        text = config.read_text().replace(str(tmp_path / "shoe"), server.url)
        config.write_text(text.replace("discard_seconds = 0.1", ""))
        with enrolling(tmp_path) as process:
            expect(process, "That may be old")
            expect(process, "Scan the ace of spades")
            server.write(b"7770\r")
            expect(process, "7770 is the ace of spades")


def test_codes_that_a_map_may_not_hold_are_not_taken(tmp_path):
    enrolment = Enrolment(tmp_path / "deck.csv")
    assert enrolment.undo() == "There is nothing to undo."
    enrolment.add("1010")
    assert all(enrolment.add(code).startswith("Not taken") for code in ("10", "10101010", "é", "", "nr"))
    assert Enrolment(tmp_path / "deck.csv").missing == list(CARDS[1:])


@pytest.mark.parametrize(
    ("driver", "file", "message"),
    [
        ("beetek", "deck.csv", "names the cards itself"),
        ("barcode", "nowhere/deck.csv", "folder does not exist"),
        ("barcode", "table.toml", "not a usable card map"),
    ],
)
def test_it_says_why_it_cannot_start(tmp_path, driver, file, message):
    config = write_config(tmp_path, driver)
    with pytest.raises(UserError, match=message):
        enrol(tmp_path / file, config)
    assert list(tmp_path.iterdir()) == [config]

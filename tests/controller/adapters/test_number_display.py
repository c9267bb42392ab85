"""The number display, on a real pty."""

import pytest

from controller.adapters.number_display import NumberDisplay
from drivers.settings import SerialSettings
from simulators.pty_port import PtyPort
from tests.support.devices.links import read_from
from tests.support.devices.shoes import wait_until


@pytest.fixture
def pty(tmp_path):
    with PtyPort(tmp_path / "display") as port:
        yield port


@pytest.fixture
def display(pty):
    display = NumberDisplay(SerialSettings(port=str(pty.path)), table=None)
    display.start()
    wait_until(lambda: display.up)
    yield display
    display.stop()


def test_each_number_is_two_characters_and_a_line_end(pty, display):
    for pocket in ("17", "7", "0", "00", "00"):
        display.show(pocket)
    assert read_from(pty, 20) == b"17\r\n 7\r\n 0\r\n00\r\n00\r\n"


def test_a_dead_display_is_down_and_never_gets_a_stale_number(pty, display):
    pty.unplug()
    wait_until(lambda: not display.up)
    for _ in range(1000):
        display.show("17")
    pty.plug()
    wait_until(lambda: display.up)
    display.show("4")
    assert read_from(pty, 4) == b" 4\r\n"


def test_a_display_that_talks_back_still_gets_its_numbers(pty, display):
    pty.write(bytes(200_000))
    wait_until(lambda: pty.read() or not pty.unsent)
    display.show("36")
    assert read_from(pty, 4) == b"36\r\n"

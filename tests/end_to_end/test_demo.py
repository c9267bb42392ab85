import os
import re
import signal
import socket
import struct
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from simulators.live import wait_until
from tests.support.commands import BIN, tableside


class Demo:
    def __init__(self, process, browser):
        self.process, self.browser = process, browser
        self.lobby = re.search(r"http://\S+", self.read_until("http://"))[0]

    def read_until(self, words):
        lines = [self.process.stdout.readline()]
        while lines[-1] and words not in lines[-1]:
            lines.append(self.process.stdout.readline())
        said = "".join(lines)
        assert lines[-1] and "Traceback" not in said, said
        return said

    def hang_up(self):
        """As a tab that is closed in the middle of a request."""
        with socket.create_connection(("127.0.0.1", httpx.URL(self.lobby).port)) as tab:
            tab.sendall(b"GET /")
            tab.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def get(self, path=""):
        return self.browser.get(self.lobby + path)

    def press(self, button):
        assert f'<button value="{button}"' in self.get().text
        assert self.browser.post(self.lobby + button).is_success


def has_ended(group):
    try:
        os.killpg(group, 0)
    except ProcessLookupError:
        return True


@contextmanager
def running_demo(folder, game):
    """Ctrl-C must end it cleanly, with nothing left running and a journal that verifies."""
    command = [BIN / "tableside-sim", "demo", game, "--speed", "10", "--seed", "1", "--keep", folder]
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0
        ) as process,
        httpx.Client(trust_env=False, timeout=60) as browser,
    ):
        try:
            yield Demo(process, browser)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stdout.read()
    assert process.returncode == 0
    wait_until(lambda: has_ended(process.pid), "the demo's processes to end", 10)
    tableside("verify", "--config", folder / "table.toml")


@pytest.mark.parametrize(("game", "mishap"), [("roulette", "NO SPIN"), ("red-dog", "MISREAD")])
def test_the_demo_plays_lets_a_visitor_in_and_leaves_nothing_running(tmp_path, game, mishap):
    with running_demo(tmp_path, game) as demo:
        assert mishap in demo.read_until("Round 2 settled")
        assert "Result: " in demo.get("story").text
        for screen, role in [("terminal", "player"), ("pit", "supervisor")]:
            page, token = demo.get(screen).headers["Location"].split("#token=")
            me = demo.browser.get(page.replace(screen, "v1/me"), headers={"Authorization": f"Bearer {token}"})
            assert me.json()["role"] == role
        demo.hang_up()
        demo.press("unplug")
        assert "FAULT device_lost" in demo.read_until("Resumed")


@pytest.mark.slow
def test_the_baccarat_demo_plays_a_shoe_from_the_burn_to_the_cut_card(tmp_path):
    with running_demo(tmp_path, "baccarat") as demo:
        assert "A card is burnt" in demo.read_until("Round 1 settled")
        demo.press("hurry")
        demo.press("cut")
        assert re.search(r"CUT CARD.*Result: .*Bead plate:\s+[PBT]", demo.read_until("shuffled"), re.DOTALL)
        assert re.search(r"first card is.*Big road: [PB-]\n", demo.read_until("settled"), re.DOTALL)


@pytest.mark.slow
def test_the_lobby_reverses_the_rotor_and_blinds_a_sensor_and_play_goes_on(tmp_path):
    with running_demo(tmp_path, "roulette") as demo:
        demo.press("reverse")
        pocket = re.search(r"came to rest in (\d+), and a hand", demo.read_until("reversed the rotor"))[1]
        assert f"Result: {pocket} " in demo.read_until("settled")

        demo.press("blind")
        story = demo.read_until("FAULT unread_spins")
        assert "The likely sensor is P1" in story
        entered = re.findall(r"rest in (\d+), with P1 blind\)\s+UNREAD.*\s+Result: (\d+) .*supervisor", story)
        assert entered
        assert all(true == paid for true, paid in entered)
        assert "wiped clean" in demo.read_until("Resumed")
        assert "supervisor" not in demo.read_until("settled")

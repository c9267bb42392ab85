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
from tests.support.screens.browser import PHONE, chromium
from tests.support.system.commands import BIN, tableside

SHOWS_SOMETHING_WHITE = """() => {
    const canvas = new OffscreenCanvas(640, 360).getContext("2d");
    canvas.drawImage(document.querySelector("video"), 0, 0);
    return canvas.getImageData(0, 0, 640, 360).data.some((byte, index) => index % 4 === 2 && byte > 200);
}"""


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

    def at(self, screen, route, body=None):
        """A request with the token that the lobby gives that screen."""
        page, token = self.get(screen).headers["Location"].split("#token=")
        address, headers = page.replace(screen, f"v1/{route}"), {"Authorization": f"Bearer {token}"}
        return self.browser.request("POST" if body else "GET", address, headers=headers, json=body)

    def press(self, button):
        assert f'<button value="{button}"' in self.get().text
        assert self.browser.post(self.lobby + button).is_success


def has_ended(group):
    try:
        os.killpg(group, 0)
    except ProcessLookupError:
        return True


@contextmanager
def running_demo(folder, game, *flags):
    """Ctrl-C must end it cleanly, with nothing left running and a journal that verifies."""
    command = [BIN / "tableside-sim", "demo", game, "--speed", "10", "--seed", "1", "--keep", folder, *flags]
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
    for config in sorted(folder.glob("*/table.toml")) or [folder / "table.toml"]:
        tableside("verify", "--config", config)


@pytest.mark.parametrize(("game", "mishap"), [("roulette", "NO SPIN"), ("red-dog", "MISREAD")])
def test_the_demo_plays_lets_a_visitor_in_and_leaves_nothing_running(tmp_path, game, mishap):
    with running_demo(tmp_path, game) as demo:
        assert mishap in demo.read_until("Round 2 settled")
        assert "Result: " in demo.get("story").text
        for screen, role in [("terminal", "player"), ("pit", "supervisor")]:
            assert demo.at(screen, "me").json()["role"] == role
        demo.hang_up()
        demo.press("unplug")
        assert "FAULT device_lost" in demo.read_until("Resumed")


@pytest.mark.integration("mediamtx", "ffmpeg")
@pytest.mark.parametrize("game", ["roulette", "red-dog"])
def test_the_demo_films_its_table_for_the_terminal(tmp_path, game):
    with running_demo(tmp_path, game, "--video") as demo, chromium() as browser:
        terminal = browser.new_page(viewport=PHONE)
        terminal.goto(demo.lobby + "terminal")
        terminal.locator(".signal.live").wait_for()
        terminal.wait_for_function(SHOWS_SOMETHING_WHITE)  # a card, or the ball and the numbers


def test_the_demo_names_the_programs_that_video_needs():
    demo = subprocess.run([BIN / "tableside-sim", "demo", "--video"], env={"PATH": ""}, capture_output=True)
    assert demo.returncode == 1
    assert b"install mediamtx and ffmpeg" in demo.stderr


@pytest.mark.slow
def test_the_floor_demo_plays_four_tables_and_opens_on_their_page(tmp_path):
    with running_demo(tmp_path, "floor") as demo:
        page, token = demo.lobby.split("#token=")
        assert page.endswith("/floor") and demo.browser.get(page).is_success
        addresses = demo.browser.get(f"{page}.json").json()["tables"]

        def views():
            signed = {"Authorization": f"Bearer {token}"}
            return [
                demo.browser.get(f"{each}/v1/summary", headers=signed).json()["table"] for each in addresses
            ]

        assert [view["game"] for view in views()] == ["roulette", "roulette", "baccarat", "red_dog"]
        wait_until(lambda: all(view["recent"] for view in views()), "a result at every table")
        wait_until(lambda: views()[1]["disputed"], "a dispute")


@pytest.mark.slow
def test_the_baccarat_demo_plays_a_shoe_from_the_burn_to_the_cut_card(tmp_path):
    with running_demo(tmp_path, "baccarat") as demo:
        assert "A card is burnt" in demo.read_until("Round 1 settled")
        demo.press("hurry")
        demo.press("cut")
        assert re.search(r"CUT CARD.*Result: .*Bead plate:\s+[PBT]", demo.read_until("shuffled"), re.DOTALL)
        assert re.search(r"first card is.*Big road: [PB-]\n", demo.read_until("settled"), re.DOTALL)


@pytest.mark.slow
def test_the_lobby_meddles_with_the_wheel_and_the_first_pocket_is_always_paid(tmp_path):
    with running_demo(tmp_path, "roulette") as demo:
        for button, words in [("move", "moved it"), ("reverse", "reversed the rotor")]:
            demo.press(button)
            pocket = re.search(r"came to rest in (\d+), and a hand", demo.read_until(words))[1]
            assert f"Result: {pocket} " in demo.read_until("settled")

        demo.press("slip")
        pocket = re.findall(r"came to rest in (\d+)", demo.read_until("DISPUTED"))[-1]
        assert re.search(f"Result: {pocket} ", demo.read_until("settled"))

        demo.press("blind")
        demo.read_until("Dirt covers")
        for _ in range(4):
            story = demo.read_until("settled")
            assert "FAULT" not in story
        assert f"Result: {re.search(r'rest in ([0-9]+)', story)[1]} " in story


@pytest.mark.slow
@pytest.mark.parametrize("game", ["red-dog", "baccarat"])
def test_the_lobby_makes_the_scanner_miss_a_card_and_the_true_hand_is_paid(tmp_path, game):
    with running_demo(tmp_path, game) as demo:
        demo.press("miss")
        demo.read_until("the scanner misses it")
        story = demo.read_until("settled")
        assert "DISPUTED (cards differ)" in story
        number = re.search(r"Round (\d+) settled", story)[1]
        paid = demo.at("pit", f"rounds/{number}").json()["result"]["cards"]
        assert paid == re.search(r"on the table are (.*)\)", story)[1].split()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["roulette", "red-dog"])
def test_a_visitor_takes_over_as_croupier(tmp_path, game):
    def waits_for_the_visitor():
        view = demo.at("croupier", "table").json()
        return view["phase"] == "confirming" and view

    with running_demo(tmp_path, game) as demo:
        demo.read_until("Round 2 settled")
        demo.press("take-over")
        number = wait_until(waits_for_the_visitor, "the visitor's turn")["round"]
        seen = wait_until(lambda: demo.get("sight").json()["in_sight"], "the table to be shown").split()
        route, word = (
            ("dolly", {"pocket": seen[-1]}) if game == "roulette" else ("confirm", {"cards": seen[1:]})
        )
        reply = demo.at("croupier", f"table/{route}", {"id": "visitor", "round": number, **word})
        assert reply.json()["status"] == "confirmed"
        demo.press("hand-back")
        demo.read_until(f"Round {number + 1} settled")

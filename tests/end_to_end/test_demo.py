import os
import re
import signal
import subprocess

import httpx
import pytest

from tests.support.commands import BIN, tableside


@pytest.mark.parametrize(("game", "mishap"), [("roulette", "NO SPIN"), ("red-dog", "MISREAD")])
def test_the_demo_plays_lets_a_visitor_in_and_leaves_nothing_running(tmp_path, game, mishap):
    command = [BIN / "tableside-sim", "demo", game, "--speed", "10", "--seed", "1", "--keep", tmp_path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0
    ) as demo:

        def read_until(words):
            lines = [demo.stdout.readline()]
            while lines[-1] and words not in lines[-1]:
                lines.append(demo.stdout.readline())
            assert lines[-1], "".join(lines)
            return "".join(lines)

        try:
            lobby = re.search(r"http://\S+", read_until("http://"))[0]
            assert mishap in read_until("Round 2 settled")
            with httpx.Client(trust_env=False, timeout=60) as browser:
                assert "Unplug" in browser.get(lobby).text
                for screen, role in [("terminal", "player"), ("pit", "supervisor")]:
                    page, token = browser.get(lobby + screen).headers["Location"].split("#token=")
                    me = browser.get(
                        page.replace(screen, "v1/me"), headers={"Authorization": f"Bearer {token}"}
                    )
                    assert me.json()["role"] == role
                browser.post(lobby + "unplug")
            assert "FAULT device_lost" in read_until("resumed")
        finally:
            os.killpg(demo.pid, signal.SIGINT)  # as Ctrl-C does
        assert "Traceback" not in demo.stdout.read()
    assert demo.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)
    tableside("verify", "--config", tmp_path / "table.toml")

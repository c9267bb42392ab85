"""A real service behind a TCP device server that greets it with a banner, telnet bytes and a backlog."""

import socket
import time

import pytest

from controller.adapters.recorder import captures_folder
from controller.adapters.recorder.ring import ring_files
from controller.tools.replay import replay_capture
from drivers.links.capture import Capture, Event
from simulators.live import LiveTable, wait_until
from tests.support.devices.cammegh import game

GREETING = b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x00\r\nDevice server, port 1, 9600 N81\r\n\r\n"
QUICK = {"betting_seconds": 600, "result_seconds": 0}


class TableBehindServer(LiveTable):
    def _attach_device(self, parts):
        """The test plays the device."""


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener


def device_at(server, driver):
    """It discards for so long that no pause of a busy machine is taken for the backlog's end."""
    return {"driver": driver, "port": f"socket://127.0.0.1:{server.getsockname()[1]}", "discard_seconds": 3}


def reconnect(table, server):
    """Drops the first connection, whose opening has passed while the service was starting."""
    server.accept()[0].close()
    client = server.accept()[0]
    assert not table.view["device"]["ready"]
    return client


def recording(table):
    assert table.terminate() == 0
    (path,) = ring_files(captures_folder(table.config))
    events = [entry for entry in Capture(path).entries() if isinstance(entry, Event)]
    discarded = b"".join(bytes.fromhex(each.details["data"]) for each in events if each.name == "discarded")
    return discarded, replay_capture(path)


def test_old_cards_and_a_banner_are_recorded_and_never_dealt(tmp_path, server):
    with TableBehindServer(tmp_path, "red_dog", table=QUICK, shoe=device_at(server, "barcode")) as table:
        with reconnect(table, server) as client:
            client.sendall(GREETING + b"1020\r")
            time.sleep(0.3)
            client.sendall(b"2130\r")
            table.open()
            table.wait_for("betting", 1)
            client.sendall(b"1050\r2060\r")
            assert table.wait_for_round(1)["result"]["cards"] == ["5S", "6H"]
            with table.events(after=0) as events:
                first = next(each for each in events if each["type"] == "notice")
            assert first["code"] == "stale_input"
            discarded, replay = recording(table)
        assert discarded == GREETING + b"1020\r2130\r"
        assert [each.get("card") for each in replay.outcomes if each["outcome"] != "fault"] == ["5S", "6H"]
        assert "stale_input" in [getattr(finding, "code", None) for _, finding in replay.findings]


def test_old_spins_that_take_four_seconds_to_drain_give_no_result(tmp_path, server):
    old, live = b"".join(game(1, "", "17")), game(2, "17", "4")
    with TableBehindServer(tmp_path, table=QUICK, wheel=device_at(server, "cammegh")) as table:
        with reconnect(table, server) as client:
            client.sendall(GREETING)
            for _ in range(40):
                client.sendall(old * 3)
                time.sleep(0.1)
            assert not table.view["device"]["ready"]

            def idle_until_ready():
                client.sendall(live[0])
                time.sleep(0.2)
                return table.view["device"]["ready"]

            wait_until(idle_until_ready, "the wheel")
            table.open()
            table.wait_for("betting", 1)
            client.sendall(b"".join(live))
            table.wait_for("confirming")
            table.post("croupier", "/v1/table/dolly", id="dolly", round=1, pocket="4")
            assert table.wait_for_round(1)["result"] == {"pocket": "4"}
            discarded, replay = recording(table)
        assert discarded.startswith(GREETING + old * 120)
        assert [each["pocket"] for each in replay.outcomes if each["outcome"] == "result"] == ["4"]

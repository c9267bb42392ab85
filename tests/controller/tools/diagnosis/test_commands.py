"""`status`, `doctor` and `devices` as commands, with a stand-in for the table's /healthz."""

import json
import os
import select
import socket
import sys
import termios
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from controller.cli.main import main
from controller.config.load import load_config
from controller.tools.diagnosis.health import ask_health
from tests.support.system.fake_host import BY_ID, WHEEL

HEALTHY = {
    "id": "one",
    "game": "roulette",
    "phase": "betting",
    "round": 7,
    "fault": None,
    "waiting_for": None,
    "device": {"name": "/dev/ttyUSB0", "connected": True, "ready": True},
}
LOST = {"code": "port_lost", "message": "[red]It\x1b[2J was lost.", "remedy": "Check the cable."}


@pytest.fixture
def tableside(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tableside", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def config(host):
    return host.configure()


def answer_once(config, status, body):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(status if self.path == "/healthz" else 404)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def serve():
        with server:
            server.handle_request()

    server = HTTPServer(load_config(config).metrics.listen, Handler)
    threading.Thread(target=serve, daemon=True).start()


@pytest.mark.parametrize(
    ("status", "body", "exit_status", "said"),
    [
        (200, HEALTHY, 0, "round    7"),
        (
            200,
            HEALTHY | {"fault": LOST},
            1,
            "port_lost: [red]It\\x1b[2J was lost.\n  remedy   Check the cable.",
        ),
        (200, HEALTHY | {"waiting_for": LOST}, 1, "waiting  port_lost"),
        (503, HEALTHY, 1, "one: hung"),
        (200, HEALTHY | {"id": "two"}, 1, "something else answers"),
        (200, b"<html>", 1, "something else answers"),
        (200, b"[" * 100_000, 1, "something else answers"),
    ],
    ids=["healthy", "fault", "waiting", "hung", "another table", "a web server", "deep JSON"],
)
def test_status(tableside, config, status, body, exit_status, said):
    answer_once(config, status, body)
    code, output = tableside("status", "--config", config)
    assert code == exit_status
    assert said in output


def test_status_of_a_stopped_table(tableside, config):
    code, output = tableside("status", "--config", config, "--json")
    assert (code, json.loads(output)) == (1, {"id": "one", "service": "down"})


def test_a_frozen_process_takes_the_connection_and_is_hung(config):
    with socket.create_server(load_config(config).metrics.listen):
        assert ask_health(load_config(config), seconds=0.05).state == "hung"


def test_doctor_passes_on_the_tables_own_remedy(host, config):
    answer_once(config, 200, HEALTHY | {"fault": LOST})
    assert [(each.check, each.remedy) for each in host.troubles()] == [("table", "Check the cable.")]


@pytest.mark.parametrize(("code", "failures"), [("port_lost", 1), ("shuffle", 0), ("ball_in_flight", 0)])
def test_doctor_fails_no_wait_that_is_part_of_play(host, config, code, failures):
    answer_once(config, 200, HEALTHY | {"waiting_for": LOST | {"code": code}})
    assert len(host.troubles()) == failures


@pytest.mark.parametrize("command", ["status", "doctor"])
def test_bad_configuration_exits_78(tableside, host, command):
    code, output = tableside(command, "--config", host.configure(table="betting_second = 1"))
    assert code == 78
    assert "did you mean betting_seconds?" in output


def test_doctor_exits_1_with_a_remedy(tableside, host):
    config = host.configure(WHEEL.replace(BY_ID, str(host.root / "no-port")))
    code, output = tableside("doctor", "--config", config)
    assert code == 1
    assert "no-port is missing\n                  -> Plug it in" in output


def test_none_of_them_opens_the_port(tableside, host):
    far_end, port = os.openpty()
    name = os.ttyname(port)
    config = host.configure(WHEEL.replace(BY_ID, name))
    os.write(far_end, b"17\n")
    select.select([port], [], [], 30)
    settings, opened = termios.tcgetattr(port), []
    sys.addaudithook(
        lambda event, arguments: event == "open" and opened is not None and opened.append(arguments[0])
    )
    _, output = tableside("doctor", "--config", config)
    tableside("status", "--config", config)
    assert tableside("devices")[0] == 0
    names, opened = list(map(str, opened)), None  # a hook cannot be removed
    assert f"{name} is there" in output
    assert str(config) in names
    assert not [each for each in names if each.startswith("/dev/") and each != os.devnull]
    assert termios.tcgetattr(port) == settings
    assert os.read(port, 10) == b"17\n"
    os.close(port)
    os.close(far_end)

"""Clients that speak HTTP by hand, and a real controller with some of its limits lowered."""

import http.client
import json
import re
import socket
import subprocess
import sys
from pathlib import Path

from simulators.live import PATIENCE_SECONDS, LiveTable, wait_until

LONG_ROUNDS = {"betting_seconds": 3600, "result_seconds": 0}


class LimitedTable(LiveTable):
    """`files` is the process's file limit, and `lowered` replaces constants in controller.api.limits."""

    def __init__(self, folder, files=None, lowered=None, **sections):
        super().__init__(folder, table=LONG_ROUNDS, **sections)
        self._program = (
            "import resource, runpy; from controller.api import limits\n"
            f"vars(limits).update({lowered or {}})\n"
            f"if {files}: resource.setrlimit(resource.RLIMIT_NOFILE, ({files}, {files}))\n"
            "runpy.run_module('controller.cli.main', run_name='__main__')"
        )

    def start(self):
        command = [sys.executable, "-c", self._program, "run", "--config", str(self.config_path)]
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log)
        wait_until(self._answers, "the controller to start")


def head(table, who, line, *headers):
    token = [f"Authorization: {table.headers(who)['Authorization']}"] if who else []
    return "\r\n".join([f"{line} HTTP/1.1", "Host: table", *token, *headers, "", ""]).encode()


def connect(table, sending=b"", receive_buffer=None):
    client = socket.socket()
    client.settimeout(PATIENCE_SECONDS)
    if receive_buffer:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    client.connect(table.config.api.listen)
    client.sendall(sending)
    return client


def reply_on(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


def refusal(response):
    """The status and code of a reply from either kind of client, which must have the contract's shape."""
    body = json.loads(response.read())
    assert set(body) == {"error", "message"}
    return getattr(response, "status", None) or response.status_code, body["error"]


def open_files(table):
    return {int(path.name): path for path in Path(f"/proc/{table.process.pid}/fd").iterdir()}


def is_held(table, client):
    """Whether the controller's end of this connection still exists, in the process or in the kernel."""
    ports = f":{table.config.api.listen.port:04X} 0100007F:{client.getsockname()[1]:04X} "
    return ports in Path("/proc/net/tcp").read_text()


def all_read(client):
    """Whether both ends' queues are empty."""
    port = f"0100007F:{client.getsockname()[1]:04X}"
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    return all(row[4] == "00000000:00000000" for row in rows if port in row)


def peak_mb(process):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def make_certificate(folder, name="table"):
    """A self-signed certificate for 127.0.0.1, as the keys of an [api] section."""
    cert, key = str(folder / f"{name}.crt"), str(folder / f"{name}.key")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = "-subj /CN=table -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), *names.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    return {"tls_cert": cert, "tls_key": key}

"""Clients that speak HTTP by hand, and a real controller with some of its limits lowered."""

import http.client
import json
import re
import socket
import subprocess
from pathlib import Path

from simulators.live import PATIENCE_SECONDS, LiveTable

LONG_ROUNDS = {"betting_seconds": 3600, "result_seconds": 0}


class LimitedTable(LiveTable):
    """`files` is the process's file limit, and `lowered` replaces constants in the API's `limits`."""

    def __init__(self, folder, files=None, lowered=None, **sections):
        super().__init__(folder, table=LONG_ROUNDS, **sections)
        self.program = (
            "-c",
            "import resource, runpy; from controller.adapters.http import limits\n"
            f"vars(limits).update({lowered or {}})\n"
            f"if {files}: resource.setrlimit(resource.RLIMIT_NOFILE, ({files}, {files}))\n"
            "runpy.run_module('controller.cli.main', run_name='__main__')",
        )


def head(table, who, line, *headers):
    token = [f"Authorization: {table.headers(who)['Authorization']}"] if who else []
    line = line.replace(" /", f" {getattr(table, 'prefix', '')}/", 1)
    return "\r\n".join([f"{line} HTTP/1.1", "Host: table", *token, *headers, "", ""]).encode(
        errors="surrogateescape"
    )


def front_of(table):
    """The address that clients use: the proxy's, if there is one."""
    return getattr(table, "front", table.config.api.listen)


def connect(table, sending=b"", receive_buffer=None):
    client = socket.socket()
    client.settimeout(PATIENCE_SECONDS)
    if receive_buffer:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    client.connect(front_of(table))
    if trust := getattr(table, "trust", None):
        client = trust.wrap_socket(client, server_hostname="127.0.0.1")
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
    ports = f":{front_of(table)[1]:04X} 0100007F:{client.getsockname()[1]:04X} "
    return ports in Path("/proc/net/tcp").read_text()


def all_read(client):
    """Whether both ends' queues are empty."""
    port = f"0100007F:{client.getsockname()[1]:04X}"
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    return all(row[4] == "00000000:00000000" for row in rows if port in row)


def processes_of(process):
    """The table's process, and the API's."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [process.pid, *map(int, children)]


def peak_mb(process):
    """Pages that the processes share are counted twice."""
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in processes_of(process)]
    return sum(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) for status in statuses) / 1024


def make_certificate(folder, name="table"):
    """A self-signed certificate for 127.0.0.1, as the keys of an [api] section."""
    cert, key = str(folder / f"{name}.crt"), str(folder / f"{name}.key")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = "-subj /CN=table -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), *names.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    return {"tls_cert": cert, "tls_key": key}

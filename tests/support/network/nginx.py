"""A real nginx, with the configuration that we ship, in front of a real table."""

import contextlib
import socket
import ssl
import subprocess
from pathlib import Path

import httpx

from simulators.live import PATIENCE_SECONDS, LiveTable, free_ports, wait_until
from tests.support.network.api_clients import make_certificate
from tests.support.system.programs import find_program

SHIPPED = Path(__file__).parents[3] / "systemd" / "nginx.conf"
PREFIX = "/tables/roulette-1"
MAIN = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx-errors.log;
events {{ worker_connections 19000; }}
http {{ {temporary} include {folder}/tableside.conf; }}
"""


class ProxiedTable(LiveTable):
    """All its requests go through nginx. `changes` are replacements in the shipped file."""

    prefix = PREFIX

    def __init__(self, folder, game="roulette", changes=(), api=None, **sections):
        super().__init__(folder, game, api={"trusted_proxies": ["127.0.0.1"], **(api or {})}, **sections)
        (port,) = free_ports(1)
        self.front, self.url = ("127.0.0.1", port), f"https://127.0.0.1:{port}{PREFIX}"
        pair = make_certificate(folder)
        self.trust = ssl.create_default_context(cafile=pair["tls_cert"])
        self.access_log, self._folder = folder / "nginx-access.log", folder
        text = SHIPPED.read_text()
        for old, new in {
            "listen 443": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8750": str(self.config.api.listen),
            "/etc/tableside/tables.crt": pair["tls_cert"],
            "/etc/tableside/tables.key": pair["tls_key"],
            "/var/log/nginx/tableside.log": str(self.access_log),
            **dict(changes),
        }.items():
            assert old in text
            text = text.replace(old, new)
        (folder / "tableside.conf").write_text(text)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {folder}/nginx-temporary;" for kind in kinds)
        (folder / "nginx.conf").write_text(MAIN.format(folder=folder, temporary=temporary))

    def _attach_device(self, parts):
        super()._attach_device(parts)
        program = find_program("nginx")
        self.nginx = subprocess.Popen([program, "-e", "stderr", "-c", self._folder / "nginx.conf"])
        parts.callback(self.nginx.wait)
        parts.callback(self.nginx.kill)
        wait_until(self._listens, "nginx")

    def _listens(self):
        assert self.nginx.poll() is None, "nginx did not start"
        with contextlib.suppress(OSError), socket.create_connection(self.front):
            return True

    def client_at(self, address):
        """A client on another loopback address, which nginx does not count as ours."""
        transport = httpx.HTTPTransport(local_address=address, verify=self.trust)
        return httpx.Client(base_url=self.url, transport=transport, timeout=PATIENCE_SECONDS, trust_env=False)

"""A simulated wallet and a real `tableside-bridge run`, each in a process of its own."""

import secrets
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

import httpx

from controller.journal.database import connect, named_rows
from drivers.errors import UserError
from simulators.live import PATIENCE_SECONDS, LiveTable, free_ports, successful, wait_until
from simulators.setup import Sections, as_toml
from simulators.virtual import Json


class _Server:
    """Runs for the length of a `with` block. It is ready once its port is open."""

    program: Sequence[str]

    def __init__(self, log_path: Path, port: int, *arguments: object) -> None:
        self.log_path, self.port, self.url = log_path, port, f"http://127.0.0.1:{port}"
        self._arguments = [str(each) for each in arguments]
        log_path.parent.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.http.close()

    def start(self) -> None:
        with self.log_path.open("ab") as log:
            command = [sys.executable, *self.program, *self._arguments]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            wait_until(self._listens, f"{self.log_path.stem} to start")
        except BaseException:
            self.kill()
            raise

    def _listens(self) -> bool:
        if (status := self.process.poll()) is not None:
            raise UserError(f"the {self.log_path.stem} exited with {status}:\n{self.log_path.read_text()}")
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class LiveWallet(_Server):
    """Keyword arguments are options of `tableside-sim wallet`."""

    program = ("-m", "simulators.cli.main", "wallet")

    def __init__(self, folder: Path, **options: object) -> None:
        (port,) = free_ports(1)
        self.secret_path, self.state_path = folder / "wallet.secret", folder / "wallet.db"
        options |= {"port": port, "secret-file": self.secret_path, "state": self.state_path}
        super().__init__(folder / "wallet.log", port, *(f"--{key}={value}" for key, value in options.items()))
        self.secret_path.write_text(secrets.token_urlsafe(32))

    def change(self, player: str, deposit: int = 0, refuse: str | None = None) -> int:
        """Returns the balance."""
        return int(self._tell("players", player=player, deposit=deposit, refuse=refuse)["balance"])

    def end_session(self, session: str) -> None:
        self._tell("ended-sessions", session=session)

    def plan(self, call: str, mishap: str, times: int = 1, seconds: float | None = None) -> None:
        self._tell("mishaps", call=call, mishap=mishap, times=times, seconds=seconds)

    def _tell(self, route: str, **body: object) -> Json:
        return successful(self.http.post(f"/sim/{route}", json=body))

    def read(self, query: str, *values: object) -> list[Json]:
        with closing(connect(self.state_path)) as db:
            return named_rows(db, query, *values)

    def balance(self, player: str) -> int:
        return int(self.read("SELECT balance FROM players WHERE name = ?", player)[0]["balance"])


class LiveBridge(_Server):
    """Keyword arguments are sections of its configuration. Its files go beside the table's."""

    program = ("-m", "controller.cli.bridge", "run")

    def __init__(self, table: LiveTable, operator: LiveWallet, /, **sections: Sections) -> None:
        folder, (port, metrics_port) = table.config_path.parent, free_ports(2)
        self._table, self.config_path = table, folder / "bridge.toml"
        self.metrics_url = f"http://127.0.0.1:{metrics_port}"
        super().__init__(folder / "bridge.log", port, "--config", self.config_path)
        (folder / "bridge.token").write_text(table.tokens["platform"])
        defaults: dict[str, Sections] = {
            "bridge": {"state_dir": "bridge-state"},
            "table": {"url": table.url, "token_file": "bridge.token"},
            "wallet": {"url": operator.url, "secret_file": str(operator.secret_path.absolute())},
            "api": {"listen": f"127.0.0.1:{port}"},
            "metrics": {"listen": f"127.0.0.1:{metrics_port}"},
        }
        merged = {name: {**keys, **sections.get(name, {})} for name, keys in defaults.items()}
        self.config_path.write_text(as_toml(merged), encoding="utf-8")

    # As the table's own methods. `who` is a role, or a token.

    def request(self, who: str, method: str, path: str, **options: Any) -> httpx.Response:
        return self.http.request(method, path, headers=self._table.headers(who), **options)

    def get(self, path: str, who: str = "platform") -> Json:
        return successful(self.request(who, "GET", path))

    def post(self, who: str, path: str, **body: Any) -> Json:
        return successful(self.request(who, "POST", path, json=body))

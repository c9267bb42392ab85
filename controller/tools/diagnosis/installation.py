"""The table that `doctor` examines: its configuration, its unit and the account it runs as."""

import grp
import shlex
from dataclasses import dataclass
from pathlib import Path

from controller.config.model import Config
from controller.tools.diagnosis.host import CONFIG_FOLDER, Account, Host, Process


@dataclass(frozen=True)
class Installation:
    host: Host
    config_path: Path
    config: Config
    unit: dict[str, str]  # as `systemctl show` has it, drop-ins included; empty if no unit runs this file
    account: Account
    running: list[Process]

    @classmethod
    def find(cls, host: Host, config_path: Path, config: Config) -> "Installation":
        name = unit_name(host, config_path)
        unit = host.properties("systemctl", "show", name) if name else {}
        if unit.get("LoadState", "not-found") == "not-found":
            unit = {}
        account = host.account(unit.get("User") or "root") if unit else None
        # Trying the lock itself could make a table that is just starting think that it has a rival.
        running = host.holders(config.table.state_dir / "lock")
        return cls(host, config_path, config, unit, account or Account.current(), running)

    @property
    def unit_name(self) -> str:
        return self.unit.get("Id", "").removesuffix(".service")

    @property
    def restart(self) -> str:
        return f"systemctl restart {self.unit_name}" if self.unit else "restart the table"

    @property
    def reload(self) -> str:
        return f"systemctl reload {self.unit_name}" if self.unit else "run `tableside reload`"

    def drop_in(self, line: str, section: str = "Service") -> str:
        return f"Run `systemctl edit {self.unit_name}`, add `{line}` under [{section}], then restart it."

    def let_read(self, obstacle: Path) -> str:
        path = shlex.quote(str(obstacle))
        if obstacle.is_dir():
            return f"Move it to {CONFIG_FOLDER}, or let {self.account.name} enter {path}."
        return f"chgrp {self.account.name} {path} && chmod g+r {path}"


def unit_name(host: Host, config_path: Path) -> str | None:
    installed = config_path.absolute().parent.resolve() == host.path(CONFIG_FOLDER).resolve()
    return f"tableside@{config_path.stem}" if installed and config_path.suffix == ".toml" else None


def group_name(path: Path) -> str:
    gid = path.stat().st_gid
    try:
        return grp.getgrgid(gid).gr_name
    except KeyError:
        return str(gid)

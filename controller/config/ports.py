"""Chooses a new table's ports from what its neighbours' files say, since a neighbour may be stopped."""

import re
from pathlib import Path

from controller.config.load import readable_keys
from controller.config.template import DEFAULT_PORTS
from drivers.errors import UserError

# The defaults of the bridge and of the simulated wallet, which may be set up later.
RESERVED = {8760, 9760, 8770}
MAX_TABLES = 999  # after which the APIs' ports would meet the metrics'


def unused_ports(folder: Path) -> tuple[int, int]:
    """The first pair, counting up from the defaults, that no table or bridge in `folder` has."""
    bridges = Path(f"{folder.absolute()}-bridge")  # as /etc/tableside-bridge stands beside /etc/tableside
    taken = set(RESERVED)
    for path in (*folder.glob("*.toml"), *bridges.glob("*.toml")):
        taken |= _ports_in(path)
    for step in range(MAX_TABLES):
        api, metrics = (port + step for port in DEFAULT_PORTS)
        if not taken & {api, metrics}:
            return api, metrics
    raise UserError(f"{folder}: its tables leave no ports free. Use another folder, and choose the ports.")


def _ports_in(path: Path) -> set[int]:
    """A table that names no port has the default one."""
    keys = readable_keys(path)
    defaults = DEFAULT_PORTS if "table.game" in keys else ("", "")
    addresses = (
        keys.get(key, default)
        for key, default in zip(("api.listen", "metrics.listen"), defaults, strict=True)
    )
    return {int(port[0]) for address in addresses if (port := re.search(r"[0-9]{1,5}$", str(address)))}

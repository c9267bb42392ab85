"""Several live tables that share a staff list, and list each other on their floor pages."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from controller.core.actors import token_digest
from simulators.live import USERS, LiveTable, free_ports
from simulators.setup import as_toml

STARTING_AT_ONCE = 4
VISITOR = "pit-2"  # a second supervisor, whose token is `tokens["visitor"]`


def floor_of(folder: Path, plans: Sequence[Mapping[str, Any]]) -> list[LiveTable]:
    """Each plan holds the arguments of a `LiveTable`, with at least `game`. The tables are not started."""
    ports = iter(free_ports(2 * len(plans)))
    listeners = [{name: {"listen": f"127.0.0.1:{next(ports)}"} for name in ("api", "metrics")} for _ in plans]
    floor = {"tables": [f"http://{each['api']['listen']}" for each in listeners]}
    croupiers = [f"croupier-{number + 1}" for number in range(len(plans))]
    roles = {name: role for role, name in USERS.items()} | {VISITOR: "supervisor"}
    roles |= dict.fromkeys(croupiers, "croupier")
    tokens = {name: secrets.token_urlsafe(24) for name in roles}
    users = [
        {"name": name, "role": roles[name], "token_sha256": token_digest(tokens[name])} for name in roles
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "staff.toml").write_text(as_toml({"users": users}), encoding="utf-8")

    tables: list[LiveTable] = []
    for plan, listen, croupier in zip(plans, listeners, croupiers, strict=True):
        game = plan["game"]
        number = 1 + sum(table.config.game.name == game for table in tables)
        name = f"{game.replace('_', '-')}-{number}"
        section = {"id": name, "users_file": "../staff.toml", **plan.get("table", {})}
        arguments: dict[str, Any] = {**listen, "floor": floor, "users": [], **plan, "table": section}
        table = LiveTable(folder / name, **arguments)
        names = USERS | {"croupier": croupier, "visitor": VISITOR}
        table.tokens = {role: tokens[name] for role, name in names.items()}
        tables.append(table)
    return tables


@contextmanager
def running(tables: Sequence[LiveTable]) -> Iterator[Sequence[LiveTable]]:
    with ExitStack() as parts:
        with ThreadPoolExecutor(STARTING_AT_ONCE) as threads:
            list(threads.map(parts.enter_context, tables))
        yield tables

"""`tableside init` and `check`."""

from enum import StrEnum
from pathlib import Path

from controller.adapters.http.settings import tls_context
from controller.adapters.nats.settings import check_floor
from controller.adapters.video.settings import check_video
from controller.cli.app import ConfigFile
from controller.config.load import load_config, load_staff_list, readable_keys
from controller.config.neighbours import is_staff_list, staff_list_of
from controller.config.ports import unused_ports
from controller.config.template import first_config
from controller.games import GAMES
from drivers.errors import UserError

Game = StrEnum("Game", list(GAMES))  # type: ignore[misc]
FIRST_GAME = next(iter(Game))


def init(config: ConfigFile = Path("tableside.toml"), game: Game = FIRST_GAME) -> None:
    """Write a commented configuration, with ports that no neighbour has. The file's name gives its id."""
    tables = [path for path in config.parent.glob("*.toml") if "table.game" in readable_keys(path)]
    staff_lists = {staff_list_of(path) for path in tables}
    # Taking a list lets all its users in, so every neighbour must have the same one.
    agreed = len(staff_lists) == 1 and all(staff_lists)
    users_file = readable_keys(tables[0])["table.users_file"] if agreed else None
    ports = unused_ports(config.parent)
    text = first_config(config, game.value, ports, users_file)
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{config}: already exists, and is left as it is. Name a new file.") from None
    print(f"Wrote {config}, with its API on port {ports[0]} and its metrics on {ports[1]}.")
    if users_file:
        print(f"It shares {users_file} with the tables beside it. Set its currency, limits and device.")
    elif any(staff_lists):
        print("Set its currency, limits and device, and its users_file: its neighbours do not all share one.")
    else:
        print("Set its currency, limits and device, then add users:")
        print(f"  tableside add-user pit-1 --role supervisor --config {config}")


def check(config: ConfigFile) -> None:
    """Validate a table's configuration or a staff list, without opening the device or the journal."""
    if is_staff_list(config):
        print(f"OK: {config} is a staff list; users: {len(load_staff_list(config).users)}.")
        return
    loaded = load_config(config)
    tls_context(loaded.api)
    check_floor(loaded.nats)
    check_video(loaded.video)
    table, device, users = loaded.table, loaded.device, len(loaded.users)
    print(f"OK: {table.id} plays {table.game} with {device.driver} at {device.address}; users: {users}.")

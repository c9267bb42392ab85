"""`tableside init`, `add-user`, `remove-user` and `check`."""

import secrets
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.http.settings import tls_context
from controller.adapters.nats.settings import check_floor
from controller.cli.app import ConfigFile
from controller.cli.operate.reload import By, Reason, shut_out, signature
from controller.config.editing import add_user_to, remove_user_from
from controller.config.load import load_config
from controller.config.template import first_config
from controller.core.actors import SUPERVISOR, USER_ROLES, token_digest
from controller.games import GAMES
from drivers.errors import ConfigError, UserError

Game = StrEnum("Game", list(GAMES))  # type: ignore[misc]
Role = StrEnum("Role", USER_ROLES)  # type: ignore[misc]
FIRST_GAME = next(iter(Game))


def init(config: ConfigFile = Path("tableside.toml"), game: Game = FIRST_GAME) -> None:
    """Write a commented configuration. The table takes its id from the file's name."""
    text = first_config(config, game.value)
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{config}: already exists, and is left as it is. Name a new file.") from None
    print(f"Wrote {config}. Set its currency, limits and device, then add users:")
    print(f"  tableside add-user pit-1 --role supervisor --config {config}")


def add_user(name: str, role: Annotated[Role, typer.Option()], config: ConfigFile) -> None:
    """Add a user to the configuration and print their token, which is not kept."""
    token = secrets.token_urlsafe(32)
    fields = {"name": name, "role": role.value, "token_sha256": token_digest(token)}
    add_user_to(config, fields)
    print(f"Added {name}. A running table lets them in after:\n  {_reload(config)}", file=sys.stderr)
    print("The token is shown only once:", file=sys.stderr)
    print(token)


def remove_user(name: str, config: ConfigFile, reason: Reason = "", by: By = "") -> None:
    """Take a user out of the configuration, and out of the running table at once."""
    signed = signature(reason, by)
    try:
        left = remove_user_from(config, name)
    except ConfigError as error:
        raise ConfigError(f"{name} was NOT removed, and their token still works. {error}") from None
    try:
        running = shut_out(name, config, left, signed)
    except (UserError, OSError) as error:
        raise UserError(
            f"{name} is out of the file, but their token MAY STILL WORK: {error}\n"
            f"Restart the table, or run:\n  {_reload(config)}"
        ) from None
    print(f"Removed {name}. {'The running table refuses their token' if running else 'No table is running'}.")
    if not any(user.role == SUPERVISOR for user in left.users):
        print("There is now no supervisor, so nobody can open, resume or close the table.")


def _reload(config: Path) -> str:
    return f"tableside reload --config {shlex.quote(str(config))}"


def check(config: ConfigFile) -> None:
    """Validate the configuration, without opening the device or the journal."""
    loaded = load_config(config)
    tls_context(loaded.api)
    check_floor(loaded.nats)
    table, device, users = loaded.table, loaded.device, len(loaded.users)
    print(f"OK: {table.id} plays {table.game} with {device.driver} at {device.address}; users: {users}.")

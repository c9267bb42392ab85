"""`tableside init`, `add-user` and `check`."""

import json
import os
import secrets
import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.http.settings import check_tls
from controller.adapters.nats.settings import check_floor
from controller.cli.app import ConfigFile
from controller.config.load import load_config, parse_config, read_config_text
from controller.config.template import first_config
from controller.core.actors import USER_ROLES, token_digest
from controller.games import GAMES
from drivers.errors import UserError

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
    entry = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    text = f"{read_config_text(config).rstrip()}\n\n[[users]]\n{entry}"
    parse_config(text, config)
    _replace(config.resolve(), text)
    print(
        f"Added {name}. Restart the table to let them in. The token is shown only once:",
        file=sys.stderr,
    )
    print(token)


def check(config: ConfigFile) -> None:
    """Validate the configuration, without opening the device or the journal."""
    loaded = load_config(config)
    check_tls(loaded.api)
    check_floor(loaded.nats)
    table, device, users = loaded.table, loaded.device, len(loaded.users)
    print(f"OK: {table.id} plays {table.game} with {device.driver} at {device.address}; users: {users}.")


def _replace(path: Path, text: str) -> None:
    """All or nothing, with the same owner and mode."""
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, draft)
        shutil.chown(draft, path.stat().st_uid, path.stat().st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""Adds users to the configuration and takes them out, leaving the rest of its text as it was."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import tomlkit
from tomlkit.items import AoT

from controller.config.load import parse_config, read_config_text
from controller.config.model import Config
from drivers.errors import UserError
from drivers.safe_files import folder_lock, replace_file

_GONE = "tableside: this header is to be removed"


def add_user_to(path: Path, fields: Mapping[str, str]) -> Config:
    def add(document: tomlkit.TOMLDocument, config: Config) -> str:
        document.setdefault("users", tomlkit.aot()).append(dict(fields))
        return tomlkit.dumps(document)

    return _edit(path, add)


def remove_user_from(path: Path, name: str) -> Config:
    def remove(document: tomlkit.TOMLDocument, config: Config) -> str:
        names = [user.name for user in config.users]
        if name not in names:
            raise UserError(
                f"{path}: has no user {name!r}. It has: {', '.join(names) or 'nobody'}. "
                "A user who was deleted by hand keeps their token until you reload."
            )
        users, index = document.get("users", []), names.index(name)
        if not isinstance(users, AoT):
            del users[index]
            return tomlkit.dumps(document)
        # To tomlkit, the comments above the next section are part of this entry. So only its own lines go.
        users[index].clear()
        users[index].comment(_GONE)
        return re.sub(rf"(?m)^.*{_GONE}.*\n", "", tomlkit.dumps(document))

    return _edit(path, remove)


def _edit(path: Path, change: Callable[[tomlkit.TOMLDocument, Config], str]) -> Config:
    """Writes nothing unless the file is a good configuration both before and after."""
    with folder_lock(path.resolve().parent):  # so that no other command's edit is lost
        text = read_config_text(path)
        before = parse_config(text, path)
        text = change(tomlkit.parse(text.replace("\u00a0", " ")), before).rstrip() + "\n"
        config = parse_config(text, path)
        replace_file(path.resolve(), text.encode())
    return config

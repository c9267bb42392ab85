"""Adds users to a table's file or a staff list and takes them out, leaving the rest of its text as it was."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import tomlkit
from tomlkit.items import AoT

from controller.config.load import parse_config, parse_staff_list, read_config_text, readable_keys
from controller.config.model import Config, StaffList
from drivers.errors import UserError
from drivers.safe_files import folder_lock, replace_file

_GONE = "tableside: this header is to be removed"


def user_names_in(path: Path) -> list[str]:
    """The names that a file shows, even if something else in it is wrong."""
    users = readable_keys(path).get("users")
    return (
        [str(user.get("name")) for user in users if isinstance(user, dict)] if isinstance(users, list) else []
    )


def add_user_to(path: Path, fields: Mapping[str, object], is_shared: bool) -> None:
    def add(document: tomlkit.TOMLDocument, _: Config | StaffList) -> str:
        document.setdefault("users", tomlkit.aot()).append(dict(fields))
        return tomlkit.dumps(document)

    _edit(path, add, is_shared)


def remove_user_from(path: Path, name: str, is_shared: bool) -> None:
    def remove(document: tomlkit.TOMLDocument, config: Config | StaffList) -> str:
        names = [user.name for user in config.users]
        if name not in names:
            raise UserError(f"{path}: no longer has a user {name!r}.")
        users, index = document.get("users", []), names.index(name)
        if not isinstance(users, AoT):
            del users[index]
            return tomlkit.dumps(document)
        # To tomlkit, the comments above the next section are part of this entry. So only its own lines go.
        users[index].clear()
        users[index].comment(_GONE)
        return re.sub(rf"(?m)^.*{_GONE}.*\n", "", tomlkit.dumps(document))

    _edit(path, remove, is_shared)


def _edit(
    path: Path, change: Callable[[tomlkit.TOMLDocument, Config | StaffList], str], is_shared: bool
) -> None:
    """Writes nothing unless the file is good both before and after. A staff list need not exist yet."""
    parse = parse_staff_list if is_shared else parse_config
    with folder_lock(path.resolve().parent):  # so that no other command's edit is lost
        text = "" if is_shared and not path.exists() else read_config_text(path)
        before = parse(text, path)
        text = change(tomlkit.parse(text.replace("\u00a0", " ")), before).rstrip() + "\n"
        parse(text, path)
        replace_file(path.resolve(), text.encode())

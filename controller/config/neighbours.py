"""What the files around a configuration say: which are tables, and which staff list each one shares.

A table runs on when its file goes bad, so nothing here needs a file to be valid.
"""

from os.path import realpath
from pathlib import Path

from controller.config.load import readable_keys
from controller.config.template import SYSTEM_FOLDER


def named_path(config: Path, key: str) -> Path | None:
    """The file or folder that a configuration names under `key`, with links followed."""
    value = readable_keys(config).get(key)
    is_a_path = isinstance(value, str) and value and "\0" not in value
    return Path(realpath(config.parent / str(value))) if is_a_path else None


def staff_list_of(config: Path) -> Path | None:
    return named_path(config, "table.users_file")


def tables_in(folder: Path) -> list[Path]:
    """Every TOML file but the staff lists."""
    files = sorted(folder.glob("*.toml"))
    named = {staff_list_of(path) for path in files}
    return [path for path in files if Path(realpath(path)) not in named and not _holds_only_users(path)]


def tables_sharing(staff_list: Path, *also_in: Path) -> list[Path]:
    """The tables that name this staff list: those beside it, those installed, and those in `also_in`."""
    staff_list = Path(realpath(staff_list))
    folders = {Path(realpath(folder)) for folder in (staff_list.parent, SYSTEM_FOLDER, *also_in)}
    files = sorted(path for folder in folders for path in folder.glob("*.toml"))
    return [path for path in files if staff_list_of(path) == staff_list]


def is_staff_list(path: Path) -> bool:
    """A list that is empty, broken or not yet made is known by the tables that name it."""
    return _holds_only_users(path) or bool(tables_sharing(path, path.parent))


def _holds_only_users(path: Path) -> bool:
    return readable_keys(path).keys() == {"users"}

"""Reads the configuration file, and says what is wrong with it by key."""

import difflib
import hashlib
import tomllib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from controller.config.model import Config, StaffList, check_distinct, config_model
from drivers.errors import ConfigError, UserError
from drivers.guard import GuardedDecoder
from drivers.registry import SHOES, WHEELS
from drivers.user_files import read_text

MAX_CONFIG_BYTES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)


def load_config(path: Path, needs_driver: bool = True) -> Config:
    """A command that only reads the table's records passes `needs_driver=False`.

    Such a command then works without the driver's package, and without the staff list.
    """
    config = parse_config(read_config_text(path), path, needs_driver)
    return with_staff_list(config) if needs_driver else config


def with_staff_list(config: Config) -> Config:
    """The configuration with its own users, and those that its staff list holds now."""
    if (path := config.table.users_file) is None:
        return config
    users = [*config.own_users, *load_staff_list(path).users]
    try:
        check_distinct(users)
    except ValueError as error:
        raise ConfigError(f"{path}: clashes with the own users of {config.table.id}: {error}") from None
    return config.model_copy(update={"users": users})


def load_staff_list(path: Path) -> StaffList:
    try:
        text = read_config_text(path)
    except ConfigError as error:
        raise ConfigError(f"table.users_file: {error} `tableside add-user` makes a staff list.") from None
    return parse_staff_list(text, path)


@lru_cache(maxsize=1)  # /healthz compares the list at every request
def parse_staff_list(text: str, path: Path) -> StaffList:
    return validate(StaffList, parse_toml(text, path), path)


def read_config_text(path: Path) -> str:
    try:
        return read_text(path, MAX_CONFIG_BYTES)
    except UserError as error:
        raise ConfigError(str(error)) from None


def parse_config(text: str, path: Path, needs_driver: bool = True) -> Config:
    """Relative paths in `text` are taken from the folder of `path`. The staff list is not read."""
    document = parse_toml(text, path)
    if document.keys() == {"users"}:
        raise ConfigError(f"{path}: is a staff list. Name a table's file.")
    config = validate(config_model(), document, path, needs_driver)
    if needs_driver:
        GuardedDecoder(config.device, config.game_settings.pockets)  # so that `check` finds what `run` would
    return config


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\u00a0", " "))  # as pasted from a web page
    except (ValueError, RecursionError) as error:
        hint = 'Retype its curly quotes as ".' if set(text) & set("\u201c\u201d") else "Correct that line."
        raise ConfigError(f"{path}: is not valid TOML: {error}. {hint}") from None


def readable_keys(path: Path) -> dict[str, Any]:
    """What a file says, by dotted key and unchecked. If it is not valid TOML, it is read a line at a time."""
    try:
        text = read_config_text(path)
    except ConfigError:
        return {}
    with suppress(ConfigError):
        return _dotted(parse_toml(text, path))
    found: dict[str, Any] = {}
    header = ""
    for line in text.splitlines():
        if line.lstrip().startswith("["):
            header, line = line, ""
        with suppress(ConfigError):
            found |= _dotted(parse_toml(f"{header}\n{line}", path))
    return found


def _dotted(document: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, part in document.items():
        found |= (
            {f"{name}.{key}": value for key, value in part.items()}
            if isinstance(part, dict)
            else {name: part}
        )
    return found


def validate(model: type[Model], document: dict[str, Any], path: Path, needs_driver: bool = False) -> Model:
    context = {"folder": path.absolute().parent, "needs_driver": needs_driver}
    try:
        return model.model_validate(document, context=context)
    except ValidationError as error:
        problems = "".join(f"\n  {_describe(detail)}" for detail in error.errors())
        raise ConfigError(f"{path}: bad configuration:{problems}") from None


def config_digest(config: Config) -> str:
    """Changes when a setting does, and not with comments or spacing."""
    return hashlib.sha256(repr(config).encode()).hexdigest()[:12]


def _describe(detail: ErrorDetails) -> str:
    location = detail["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    if detail["type"] == "missing":
        return f"{key}: is missing: add it"
    if detail["type"] == "extra_forbidden":
        near = difflib.get_close_matches(str(location[-1]).lower(), _known_keys() - {location[-1]}, n=1)
        return f"{key}: is not a setting here: " + (f"did you mean {near[0]}?" if near else "remove it")
    if detail["type"] == "value_error":
        message = detail["msg"].removeprefix("Value error, ")
        return f"{key}: {message}" if key else message
    if detail["type"] == "model_type":
        return f"{key}: should be a section: start it with [{key}]"
    if location[-1:] == ("token_sha256",):  # the value may be a token, and this goes to logs
        return f"{key}: should be the 64 hex digits that `tableside add-user` writes, and not the token"
    return f"{key}: {detail['msg'].removeprefix('Input ')}, and is {detail['input']!r:.60}"


def _known_keys() -> set[str]:
    keys: set[str] = set()
    pending: list[Any] = [config_model(), *WHEELS.values(), *SHOES.values()]
    while pending:
        kind = pending.pop()
        pending.extend(get_args(kind))
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            keys.update(kind.model_fields)
            pending.extend(field.annotation for field in kind.model_fields.values())
    return keys

"""`tableside add-user` and `remove-user`."""

import secrets
import shlex
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from controller.adapters.http.settings import User
from controller.cli.operate.reload import By, Reason, shut_out, signature
from controller.config.editing import add_user_to, remove_user_from, user_names_in
from controller.config.load import load_config, load_staff_list
from controller.config.neighbours import is_staff_list, staff_list_of, tables_in, tables_sharing
from controller.core.actors import SUPERVISOR, USER_ROLES, token_digest
from controller.tools.diagnosis.health import Whereabouts
from controller.tools.diagnosis.host import Host
from drivers.errors import ConfigError, UserError
from drivers.safe_files import folder_lock

TABLES_AT_ONCE = 64

Role = StrEnum("Role", USER_ROLES)  # type: ignore[misc]
UsersFile = Annotated[
    Path, typer.Option("--config", "-c", help="A table's TOML file, or a staff list.", metavar="FILE")
]
Expires = Annotated[
    str | None,
    typer.Option(
        metavar="TIME", help="When the token ends: 2027-06-30T06:00+02:00, or 2027-06-30 for 00:00 UTC."
    ),
]
TableOnly = Annotated[
    bool, typer.Option("--table-only", help="Add them to the table's own file, and not to its staff list.")
]


def add_user(
    name: str,
    role: Annotated[Role, typer.Option()],
    config: UsersFile,
    expires: Expires = None,
    table_only: TableOnly = False,
) -> None:
    """Add a user to the table, or to its staff list if it has one. Prints their token, which is not kept."""
    token = secrets.token_urlsafe(32)
    fields: dict[str, object] = {"name": name, "role": role.value, "token_sha256": token_digest(token)}
    if expires is not None:
        fields["expires"] = _future_time(expires)
    staff_list = _staff_list(config)
    if table_only and staff_list == config:
        raise UserError(f"--table-only: {config} is a staff list. Name a table's file.")
    if staff_list and not table_only:
        tables = tables_sharing(staff_list, config.parent)
        _check_name_is_free(name, tables)
        add_user_to(staff_list, fields, is_shared=True)
        users = ", ".join(table.stem for table in tables) or "no table beside it"
        said = f"Added {name} to {staff_list}, which is shared by {users}. It works within two seconds."
    else:
        _check_name_is_free(name, [staff_list] if staff_list else [])
        add_user_to(config, fields, is_shared=False)
        reload = f"tableside reload --config {shlex.quote(str(config))}"
        said = f"Added {name}. A running table lets them in after:\n  {reload}"
    ends = f" expires at {fields['expires']}, and" if expires else ""
    print(f"{said}\nThe token{ends} is shown only once:", file=sys.stderr)
    print(token)


def _future_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(f"{text}T00:00Z" if len(text) == len("2027-06-30") else text)
    except ValueError:
        time = None
    if time is None or time.tzinfo is None:
        raise UserError(
            "--expires: write a day such as 2027-06-30, or a time with its zone such as "
            f"2027-06-30T06:00+02:00; it is {text!r:.60}"
        )
    if time <= datetime.now(UTC):
        raise UserError(f"--expires: {time} has passed already.")
    return time


def _check_name_is_free(name: str, files: list[Path]) -> None:
    for path in files:
        if name in user_names_in(path):
            raise ConfigError(f"{path}: already has a user {name!r}. Choose another name, or remove them.")


def _staff_list(config: Path) -> Path | None:
    return config if is_staff_list(config) else staff_list_of(config)


def remove_user(name: str, config: UsersFile, reason: Reason = "", by: By = "") -> None:
    """Take a user out of the table's file or its staff list, and out of the running tables at once."""
    signed, staff_list = signature(reason, by), _staff_list(config)
    files = list(dict.fromkeys(path for path in (staff_list, config) if path))
    holders = [path for path in files if name in user_names_in(path)]
    try:
        if not holders:
            _fail_to_find(name, config, staff_list)
        for path in holders:
            remove_user_from(path, name, is_shared=path == staff_list)
    except ConfigError as error:
        raise ConfigError(f"{name} was NOT removed, and their token still works. {error}") from None
    print(f"Removed {name} from {' and '.join(map(str, holders))}.")
    if staff_list and staff_list in holders:
        tables = _tables_on(staff_list, config.parent)
        print("Copy that file now to any other machine that has it.")
    else:
        tables = [Whereabouts.of(load_config(config, needs_driver=False))]
    with folder_lock(files[0].resolve().parent):  # a table reads one request at a time
        _shut_out_everywhere(name, tables, signed)
    for path in tables_in(config.parent):
        if name in user_names_in(path):
            print(f"{path} has a user {name} of its own, who stays.")
    with suppress(ConfigError):
        if not any(user.role == SUPERVISOR for user in _users_of(config, staff_list)):
            print(f"{config} now has no supervisor, who could open, resume or close a table.")


def _fail_to_find(name: str, config: Path, staff_list: Path | None) -> NoReturn:
    """A file that is broken may hide the name, so that is said first."""
    names = sorted(user.name for user in _users_of(config, staff_list))
    raise UserError(
        f"{config}: has no user {name!r}. It has: {', '.join(names) or 'nobody'}. "
        "A user who was deleted by hand from a table's file keeps their token until you reload."
    )


def _users_of(config: Path, staff_list: Path | None) -> Sequence[User]:
    return (load_staff_list(config) if config == staff_list else load_config(config)).users


def _tables_on(staff_list: Path, folder: Path) -> list[Whereabouts]:
    """The tables whose files name the list, and those that run with it, wherever their files are."""
    found = [Whereabouts.despite_bad_config(path) for path in tables_sharing(staff_list, folder)]
    found += Whereabouts.of_running(Host(), staff_list)
    return list({table.state_dir: table for table in found}.values())


def _shut_out_everywhere(name: str, tables: list[Whereabouts], signed: dict[str, str]) -> None:
    """Asks the tables side by side, so that one which hangs delays no other."""
    with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
        asked = [pool.submit(shut_out, name, table, signed) for table in tables]
    failures = ""
    for table, answer in zip(tables, asked, strict=True):
        try:
            print(f"{table.id} {'refuses their token' if answer.result() else 'is not running'}.")
        except (UserError, OSError) as error:
            failures += f"\n  {table.id}: {error}"
    if failures:
        raise UserError(f"{name}'s token MAY STILL WORK on these tables. Restart them.{failures}")

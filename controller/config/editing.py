"""Adds users to the configuration and takes them out, leaving the rest of its text as it was."""

import fcntl
import json
import os
import re
import shutil
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from controller.config.load import parse_config, parse_toml, read_config_text
from controller.config.model import Config
from drivers.errors import UserError

# An entry is a `[[users]]` header with all up to the next header, or one `{...}` of `users = [...]`.
_ENTRY = re.compile(r"""^[^\S\n]*\[\[\s*["']?users["']?\s*\]\].*\n?(?:(?![^\S\n]*\[).*\n?)*""", re.MULTILINE)
_INLINE_ENTRY = re.compile(r"""\{(?:[^{}"'\n]|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')*\}[ \t]*,?""")


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Makes commands on one configuration take turns. Yields its folder's descriptor."""
    folder = os.open(path.resolve().parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield folder
    finally:
        os.close(folder)


def edit(path: Path, change: Callable[[str], str]) -> Config:
    """All or nothing, with the same owner and mode. Two edits at once take turns, so neither is lost."""
    with locked(path) as folder:
        text = change(read_config_text(path))
        config = parse_config(text, path)
        _replace(path.resolve(), text)
        os.fsync(folder)  # or a power cut could bring a leaver back
    return config


def with_user(text: str, fields: Mapping[str, str]) -> str:
    entry = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return f"{text.rstrip()}\n\n[[users]]\n{entry}"


def without_user(text: str, name: str, path: Path) -> str:
    document, names = parse_toml(text, path), [user.name for user in parse_config(text, path).users]
    if name not in names:
        raise UserError(
            f"{path}: has no user {name!r}. It has: {', '.join(names) or 'nobody'}. "
            "A user who was deleted by hand keeps their token until you reload."
        )
    del document["users"][names.index(name)]
    for shorter in _without_each_entry(text):
        with suppress(UserError):
            if {"users": []} | parse_toml(shorter, path) == document:
                return shorter
    raise UserError(f"{path}: the entry of {name!r} is written in an unusual way. Delete it by hand.")


def _without_each_entry(text: str) -> Iterator[str]:
    for found in _ENTRY.finditer(text):
        kept = "".join(map(_comment_in, found[0].splitlines(keepends=True)))
        before, after = text[: found.start()], kept.lstrip("\n") + text[found.end() :]
        yield before + after if after else before.rstrip() + "\n"
    for found in _INLINE_ENTRY.finditer(text):
        yield text[: found.start()] + text[found.end() :]


def _comment_in(line: str) -> str:
    """All of a line that is blank or a comment, and of any other the comment that ends it."""
    if line.strip()[:1] in ("", "#"):
        return line
    for mark in re.finditer("#", line):
        with suppress(tomllib.TOMLDecodeError):  # the mark is inside a string
            tomllib.loads(line[: mark.start()].replace("\u00a0", " "))
            return line[mark.start() :]
    return ""


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        shutil.chown(draft, path.stat().st_uid, path.stat().st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

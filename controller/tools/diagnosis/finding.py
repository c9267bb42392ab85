"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warn", "fail"]
    check: str
    message: str
    remedy: str | None = None


def ok(check: str, message: str) -> Finding:
    return Finding("ok", check, message)


def warn(check: str, message: str, remedy: str) -> Finding:
    """The table can run, but this may stop it one day, or could not be checked."""
    return Finding("warn", check, message, remedy)


def fail(check: str, message: str, remedy: str) -> Finding:
    return Finding("fail", check, message, remedy)

"""Capture files: JSON Lines, a header and then a line for each read or write.

An event (a connection, the start of a round) is written as an empty write with more keys, so a program
that knows only reads and writes passes over it.
"""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from drivers.errors import UserError

FORMAT = 1
NO_DRIVER = "unknown"  # in the header of what `tableside record` writes
MAX_LINE_CHARS = 1_000_000
MAX_SECONDS = 1e10

_EXAMPLE_HEADER = '{"capture": 1, "driver": "cammegh"}'
_STRAY_MARKS = "\ufeff\x1a \t\n\u00a0"


@dataclass(frozen=True, slots=True)
class Traffic:
    t: float
    direction: Literal["rx", "tx"]
    data: bytes


@dataclass(frozen=True, slots=True)
class Event:
    t: float
    name: str  # "connected", "discarded", "disconnected", "dropped", "opened" or "ended"; others are ignored
    details: Mapping[str, Any] = field(default_factory=dict)


Entry = Traffic | Event


def header_line(driver: str, extras: Mapping[str, Any]) -> str:
    return json.dumps({"capture": FORMAT, "driver": driver, **extras}) + "\n"


def entry_line(entry: Entry, origin: float = 0.0) -> str:
    t = round(entry.t - origin, 6)
    if isinstance(entry, Traffic):
        return f'{{"t": {t}, "{entry.direction}": "{entry.data.hex()}"}}\n'
    return json.dumps({"t": t, "tx": "", "event": entry.name, **entry.details}) + "\n"


class Capture:
    """A capture file, read a line at a time. Raises UserError naming the first bad line.

    `driver` replaces the one in the header, along with that one's settings.
    """

    def __init__(self, path: Path, driver: str | None = None) -> None:
        self.path = path
        self._from_recorder = False
        self._objects = self._read_objects()
        self.header = self._read_header()
        self.driver: str = self.header["driver"].strip().lower()
        if driver is not None and driver.lower() != self.driver:
            self.driver = driver.lower()
            self.header.pop("settings", None)
        self._from_recorder = "run" in self.header

    def entries(self) -> Iterator[Entry]:
        """The lines after the header. They can be read once, so the file may be a pipe."""
        latest = 0.0
        for number, fields in self._objects:
            t = fields.get("t")
            if "capture" in fields:
                raise self._error(number, "is a second header. Keep each capture in a file of its own")
            if isinstance(t, bool) or not isinstance(t, int | float) or not 0 <= t <= MAX_SECONDS:
                raise self._error(number, f'needs "t", a number of seconds from 0 up, and has {t!r:.40}')
            if t < latest:
                raise self._error(number, f'goes back in time: "t" is {t}, after {latest}')
            latest = t
            yield self._entry(number, float(t), fields)

    def _entry(self, number: int, t: float, fields: dict[str, Any]) -> Entry:
        if ("rx" in fields) == ("tx" in fields):
            raise self._error(number, 'needs either "rx" or "tx"')
        if fields.get("tx") == "" and isinstance(name := fields.get("event"), str):
            return Event(t, name, {key: fields[key] for key in fields if key not in ("t", "tx", "event")})
        direction: Literal["rx", "tx"] = "rx" if "rx" in fields else "tx"
        try:
            return Traffic(t, direction, bytes.fromhex(fields[direction]))
        except (TypeError, ValueError):
            problem = f'needs pairs of hex digits in "{direction}", and has {fields[direction]!r:.40}'
            raise self._error(number, problem) from None

    def _read_header(self) -> dict[str, Any]:
        number, header = next(self._objects, (0, {}))
        if not number:
            raise UserError(f"{self.path}: is empty. A capture starts with a header like {_EXAMPLE_HEADER}.")
        if "capture" not in header or not isinstance(header.get("driver"), str):
            raise self._error(number, f"is not a capture's header, which looks like {_EXAMPLE_HEADER}")
        if header["capture"] != FORMAT or header["capture"] is True:
            problem = (
                f'has "capture": {json.dumps(header["capture"]):.20}, and this version reads only {FORMAT}'
            )
            raise self._error(number, problem)
        return header

    def _read_objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(self._read_lines(), 1):
            if len(line) > MAX_LINE_CHARS:
                raise self._error(number, f"is longer than the limit of {MAX_LINE_CHARS:,} characters")
            if not (text := line.strip(_STRAY_MARKS)):
                continue
            try:
                fields = json.loads(text)
            except (ValueError, RecursionError) as error:
                cut_short = not line.endswith("\n") and number > 1
                if cut_short and self._from_recorder:
                    return  # it is being written, or the power failed
                raise self._error(number, _not_json(text, error, cut_short)) from None
            if not isinstance(fields, dict):
                raise self._error(number, "is not a JSON object")
            yield number, fields

    def _read_lines(self) -> Iterator[str]:
        try:
            with self.path.open("rb") as file:
                encoding = json.detect_encoding(file.peek(4))
                with io.TextIOWrapper(file, encoding, errors="replace") as text:
                    while line := text.readline(MAX_LINE_CHARS + 1):
                        yield line
        except OSError as error:
            raise UserError(f"{self.path}: cannot be read: {error.strerror}.") from None

    def _error(self, number: int, problem: str) -> UserError:
        return UserError(f"{self.path}: line {number} {problem}.")


def _not_json(text: str, error: Exception, cut_short: bool) -> str:
    if re.search("[\0\ufffd]", text):
        return "is not text. If the file is compressed, unpack it"
    if cut_short:
        return "is cut short. Copy the file again, or delete that line"
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too large"
    return f"is not JSON ({reason}). A capture has one whole JSON object on each line"

"""Cuts one round out of the flight recorder's ring."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from controller.adapters.recorder.ring import ring_files
from drivers.errors import UserError
from drivers.links.capture import Capture, Entry, Event, entry_line, header_line

# A decoder must have followed the rotor, and any ball still running, before the round opens.
LEAD_IN_SECONDS = 60

_OPENED = re.compile(rb'"event": "opened", "round": ([0-9]+)}\n')


@dataclass(frozen=True)
class RoundCapture:
    text: str
    warnings: list[str]


def export_round(folder: Path, number: int) -> RoundCapture:
    files = ring_files(folder)
    position = _file_that_opens(files, number)
    if position is None:
        raise UserError(f"{folder}: round {number} is not in the recording. {_what_is_there(files)}")
    home = Capture(files[position])
    events = [entry for entry in home.entries() if isinstance(entry, Event)]
    opened = [event for event in events if _is_mark(event, "opened", number)][-1]
    lead_in = _lead_in(files[: position + 1], home.header.get("run"), opened)
    played = list(_played(files[position:], home.header.get("run"), opened))

    warnings = []
    if not _is_mark(played[-1], "ended", number):
        warnings.append(
            f"The recording stops before round {number} ends: it is in play, or the service stopped."
        )
    if any(isinstance(entry, Event) and entry.name == "dropped" for entry in played):
        warnings.append(f"The recorder could not keep all of round {number}, so a replay may differ.")
    entries = [*lead_in, *played]
    origin = entries[0].t
    lines = [entry_line(entry, origin) for entry in entries]
    return RoundCapture(header_line(home.driver, _header(home, number, origin)) + "".join(lines), warnings)


def _file_that_opens(files: list[Path], number: int) -> int | None:
    """The newest, because round numbers repeat after a backup is restored."""
    for position in reversed(range(len(files))):
        if number in _rounds_in(files[position]):
            return position
    return None


def _rounds_in(path: Path) -> list[int]:
    try:
        return [int(number) for number in _OPENED.findall(path.read_bytes())]
    except FileNotFoundError:  # the running table has just made room
        return []


def _is_mark(entry: Entry, name: str, number: int) -> bool:
    return isinstance(entry, Event) and entry.name == name and entry.details.get("round") == number


def _entries_of_run(path: Path, run: object) -> list[Entry]:
    """Nothing, for a file from another run or one that a power cut left without a header."""
    try:
        capture = Capture(path)
    except UserError:
        return []
    return list(capture.entries()) if capture.header.get("run") == run else []


def _lead_in(files: list[Path], run: object, opened: Event) -> deque[Entry]:
    lead_in: deque[Entry] = deque()
    for path in reversed(files):
        entries = _entries_of_run(path, run)
        if not entries:
            break
        if opened in entries:
            entries = entries[: entries.index(opened)]
        for entry in reversed(entries):
            if entry.t < opened.t - LEAD_IN_SECONDS:
                return lead_in
            lead_in.appendleft(entry)
    return lead_in


def _played(files: list[Path], run: object, opened: Event) -> Iterator[Entry]:
    for path in files:
        entries = _entries_of_run(path, run)
        if not entries:
            return
        for entry in entries[entries.index(opened) if opened in entries else 0 :]:
            yield entry
            if _is_mark(entry, "ended", opened.details["round"]):
                return


def _header(home: Capture, number: int, origin: float) -> dict[str, Any]:
    header = {key: value for key, value in home.header.items() if key not in ("capture", "driver", "run")}
    started = datetime.fromisoformat(header["started"]) + timedelta(seconds=origin)
    return {"round": number, **header, "started": started.isoformat(timespec="milliseconds")}


def _what_is_there(files: list[Path]) -> str:
    rounds = [number for path in files for number in _rounds_in(path)]
    if not rounds:
        return "It holds no round yet. The recorder is on unless recorder.max_mb is 0."
    return f"It runs from round {rounds[0]} to {rounds[-1]}; recorder.max_mb sets how much is kept."

"""Reads the files that people save, as text or as rows, within a limit and with plain errors."""

import csv
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import chardet

from drivers.errors import UserError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text with plain newlines and no byte-order mark."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise UserError(f"{path}: is larger than the limit of {max_bytes:,} bytes. Is it the right file?")
    encoding = chardet.detect(raw, max_bytes=max_bytes, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := raw.decode(encoding, "replace")):
        raise UserError(f"{path}: is not a text file. Save it as plain text (UTF-8).")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def rows_in(text: str) -> list[Row]:
    """The rows that hold anything, parted by whichever separator stands on the most lines."""
    lines = text.split("\n")
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    rows = (Row(number, _cells(line, separator)) for number, line in enumerate(lines, 1))
    return [row for row in rows if any(row.cells)]


def _cells(line: str, separator: str) -> list[str]:
    """Each line is read alone, so that a stray quote cannot swallow the rows below it."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell beyond the module's size limit
        cells = [line]
    return [_plain(cell) for cell in cells]


def _plain(cell: str) -> str:
    """A cell without the marks that spreadsheets and copying leave in it."""
    if not cell.isascii():
        cell = "".join(each for each in cell if unicodedata.category(each) != "Cf")
    cell = cell.strip()
    if marked := re.fullmatch(r'="(.*)"|([0-9]+)\.00?', cell):
        return marked[1] or marked[2] or ""
    return cell.removeprefix("'")

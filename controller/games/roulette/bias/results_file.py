"""Reads a list of winning numbers: from one named column, or else from every cell. The rest is refused."""

import re
from dataclasses import dataclass
from pathlib import Path

from controller.games.roulette.wheels import WheelKind
from drivers.errors import UserError
from drivers.user_files import Row, read_text, rows_in

MAX_BYTES = 20_000_000
MAX_TITLE_LINES = 20
WIDE = 10  # so many numbers on a line are a run of results, and no table's columns
EVERY_COLUMN = "all"
HEADINGS = ("pocket", "winningnumber", "result", "number")  # the first of these that the file has is read
NO_RESULT = ("", "-", "--", "void", "no spin", "n/a")


@dataclass(frozen=True)
class Results:
    wheel: WheelKind
    pockets: list[str]
    notes: list[str]  # what was read, and what was skipped


def read_results(path: Path, wheel: WheelKind | None = None, column: str | None = None) -> Results:
    text = read_text(path, MAX_BYTES).casefold().replace("```", "")  # as pasted from a chat or a wiki
    rows = [_split_at_spaces(row) for row in rows_in(text)]
    try:
        return _read(rows, wheel, column and _name(column))
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None


def _split_at_spaces(row: Row) -> Row:
    words = row.cells[0].split() if len(row.cells) == 1 else []
    return Row(row.line, words) if words and all(word.isdecimal() for word in words) else row


def _name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _read(rows: list[Row], wheel: WheelKind | None, column: str | None) -> Results:
    start, index = _find_data(rows[:MAX_TITLE_LINES], column)
    data = rows[start:]
    if index is None:
        cells = [(row.line, cell) for row in data for cell in row.cells]
    else:
        _check_alike(data, index, blanks_allowed=not column)
        cells = [(row.line, row.cell(index)) for row in data]
    results = [(line, cell) for line, cell in cells if cell not in NO_RESULT]
    if not results:
        raise ValueError("holds no winning numbers. Write them one a line, as plain numbers.")
    if index is None and column != EVERY_COLUMN and len(data) > 1:
        widest = max(data, key=lambda row: sum(map(bool, row.cells)))
        if 1 < sum(map(bool, widest.cells)) < WIDE:
            raise ValueError(
                f"line {widest.line}: has several columns. Name the results' with --column, by heading or "
                f"number, or give --column {EVERY_COLUMN} if all hold results."
            )
    for line, cell in results:
        if not re.fullmatch("[0-2]?[0-9]|3[0-6]", cell):
            raise ValueError(f"line {line}: {cell[:40]!r} is no pocket: they are 0 to 36 and 00. Correct it.")
    notes = [f"Line {row.line} was taken for a title or heading." for row in rows[:start]]
    where = "every column" if index is None else f"column {index + 1}"
    notes.append(
        f"{len(results):,} results were read from {where}, in {len(data):,} row{'s' * (len(data) > 1)}."
    )
    return _on_wheel(results, wheel, notes)


def _find_data(top: list[Row], column: str | None) -> tuple[int, int | None]:
    """The first row of data, and the results' column. Without a heading, a title is a line with no number."""
    if column is None or not (column.isdecimal() or column == EVERY_COLUMN):
        for name in [column] if column else HEADINGS:
            for place, row in enumerate(top):
                names = [*map(_name, row.cells)]
                below_numbers = any(each.cell(0).isdecimal() for each in top[:place])
                if names.count(name) == 1 and not below_numbers:
                    return place + 1, names.index(name) if column or sum(map(bool, row.cells)) > 1 else None
        if column is not None:
            raise ValueError(f"has no one column headed {column!r}. Give --column its number, from 1.")
    start = next((n for n, row in enumerate(top) if any(cell.isdecimal() for cell in row.cells)), len(top))
    return start, max(0, int(column) - 1) if column and column.isdecimal() else None


def _check_alike(data: list[Row], index: int, blanks_allowed: bool) -> None:
    """A line of totals, or a list with a column for each colour, must not pass for spins."""
    numbered = index > 0 and bool(data) and data[0].cell(0)[:1].isdecimal()
    for row in data:
        if numbered and not row.cell(0)[:1].isdecimal():
            raise ValueError(
                f"line {row.line}: starts unlike the lines above it. If it is a total, remove it."
            )
        if not (row.cell(index) or blanks_allowed):
            raise ValueError(
                f"line {row.line}: has nothing in column {index + 1}. Write void if it has no result."
            )


def _on_wheel(written: list[tuple[int, str]], wheel: WheelKind | None, notes: list[str]) -> Results:
    forms = {digits for _, digits in written}
    # Where 5 is written 05 and there is no 0, 00 is how zero is written.
    padded = all(len(form) == 2 for form in forms) and any("01" <= form <= "09" for form in forms)
    if padded and "00" in forms:
        if wheel == "double_zero":
            raise ValueError(
                "writes every number with two digits, so 0 cannot be told from 00. Write zero as 0."
            )
        notes.append("Every number has two digits, so 00 was read as the single zero.")
    pockets = [digits if digits == "00" and not padded else str(int(digits)) for _, digits in written]
    wheel = wheel or ("double_zero" if "00" in pockets else "single_zero")
    if "00" in pockets and wheel == "single_zero":
        line = written[pockets.index("00")][0]
        raise ValueError(
            f"line {line}: a single-zero wheel has no 00. Correct it, or give --wheel double_zero."
        )
    return Results(wheel, pockets, notes)

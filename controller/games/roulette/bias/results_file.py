"""Reads a list of winning numbers. It takes what can mean only one thing, and otherwise says what to do."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from controller.games.roulette.wheels import WheelKind
from drivers.errors import UserError
from drivers.user_files import Row, read_text, rows_in

MAX_BYTES = 20_000_000
MAX_TITLE_LINES = 20
WIDE = 10  # numbers on a line with no heading: a run of results, since no table has so many such columns
EVERY_COLUMN = "all"

_COLOUR = r"(?:red|black|green|rouge|noir|vert|rot|schwarz|grün|rojo|negro|verde|rosso|nero|[rbg])"
_NUMBER = re.compile(rf"(?:[0-9]+[.)] +)?({_COLOUR}[ :-]*)?([0-9]+)(?:[.,]0+)?([ (-]*{_COLOUR}\)?)?")
_NO_RESULT = re.compile(r"-*|void|no[ _-]?spin|ns|n/a")
_COMMENT = re.compile(r"^[ \t]*(?:#(?: |$)|//|```|sep=.$).*", re.MULTILINE)
_TOTALS = re.compile(r"(?:grand |sub)?(?:totals?|sum|summe|somme|gesamt|count|anzahl|average|mean)\b")
# The surest names first: "number" may also head a column that counts the spins.
_HEADINGS = (
    {"pocket", "winningnumber", "winningno", "winner", "gewinnzahl"},
    {"result", "outcome", "ergebnis", "resultado", "résultat"},
    {"number", "num", "zahl", "numero", "número", "numéro"},
)
_ASK = f"Name one with --column, by heading or number, or give --column {EVERY_COLUMN} if all hold results."


@dataclass(frozen=True)
class Results:
    wheel: WheelKind
    pockets: list[str]
    notes: list[str]  # what was read, and what was passed over


def read_results(path: Path, wheel: WheelKind | None = None, column: str | None = None) -> Results:
    text = unicodedata.normalize("NFKC", read_text(path, MAX_BYTES)).casefold()
    text = re.sub(r"\A(\s*)\[(.*)\]\s*\Z", r"\1\2", _COMMENT.sub("", text), flags=re.DOTALL)  # a JSON array
    try:
        return _read([_spaced(row) for row in rows_in(text)], wheel, column and column.strip().casefold())
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None


def _spaced(row: Row) -> Row:
    """A line of nothing but numbers may have spaces between them."""
    words = row.cells[0].split() if len(row.cells) == 1 else []
    return Row(row.line, words) if words and all(word.isdecimal() for word in words) else row


def _read(rows: list[Row], wheel: WheelKind | None, column: str | None) -> Results:
    start = _first_data_row(rows, column)
    heading, data = rows[start - 1].cells if start else [], rows[start:]
    notes = [f"Line {row.line} was taken for a title or heading." for row in rows[:start]]
    while data and _TOTALS.match(next(filter(None, data[-1].cells))):
        notes.append(f"Line {data.pop().line} was taken for a line of totals.")
    data = [row for row in data if row.cells != heading]  # as where two files were joined
    if totals := next((row for row in data if _TOTALS.match(next(filter(None, row.cells)))), None):
        raise ValueError(f"line {totals.line}: looks like totals, and more lines follow. Remove the totals.")
    columns = _columns(heading, data, column)
    cells = [(row.line, row.cell(index)) for row in data for index in columns if index < len(row.cells)]
    results = [(line, cell) for line, cell in cells if not _NO_RESULT.fullmatch(cell)]
    if not results:
        raise ValueError("holds no winning numbers. Write them one a line, or with commas between them.")
    where = f"column {columns[0] + 1}" if len(columns) == 1 else f"{len(columns):,} columns"
    notes.append(
        f"{len(results):,} results were read from {where}, in {len(data):,} row{'s' * (len(data) > 1)}."
    )
    return _on_wheel(_numbers(results), wheel, notes)


def _name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell)


def _first_data_row(rows: list[Row], column: str | None) -> int:
    """What follows a heading is data, however it looks. Without one, a title is a line with no number."""
    top = rows[:MAX_TITLE_LINES]
    first_number = next((n for n, row in enumerate(top) if any(map(_NUMBER.fullmatch, row.cells))), None)
    if first_number is None:
        return len(top)
    known = {_name(column)} if column and not column.isdecimal() else set().union(*_HEADINGS)
    named = [n for n, row in enumerate(top) if known & set(map(_name, row.cells))]
    if named and (named[0] < first_number or len(top[named[0]].cells) > 1):
        return named[0] + 1
    width = sum(map(bool, top[first_number].cells))
    as_wide = [n for n in range(first_number) if sum(map(bool, top[n].cells)) == width > 1]
    return as_wide[0] + 1 if as_wide else first_number


def _columns(heading: list[str], data: list[Row], asked: str | None) -> list[int]:
    width = max((len(row.cells) for row in data), default=0)
    if asked == EVERY_COLUMN or (
        not asked and len(heading) < max(2, width) and (len(data) < 2 or _is_run(data[0]))
    ):
        return list(range(width))
    rows_with_number = {
        index: lines
        for index in range(width)
        if (lines := {row.line for row in data if _NUMBER.fullmatch(row.cell(index))})
        and not _counts(data, index)
    }
    names = [_name(cell) for cell in heading]
    if asked:
        chosen = [_asked_for(asked, names)]
    else:
        headed = (
            [n for n in rows_with_number if n < len(names) and names[n] in known] for known in _HEADINGS
        )
        chosen = next(filter(None, headed), list(rows_with_number))
    own = [rows_with_number.get(index, set()) for index in chosen]
    if len(chosen) > 1 and sum(map(len, own)) > len(set().union(*own)):
        raise ValueError(
            f"columns {', '.join(str(n + 1) for n in chosen[:10])} could each hold the results. {_ASK}"
        )
    for index, lines in rows_with_number.items():
        if len(chosen) == 1 and index not in chosen and own[0] and not lines & own[0]:
            raise ValueError(
                f"column {index + 1} has numbers only where column {chosen[0] + 1} has none, as in a list by "
                f"colour, so one column is not all the spins. Leave out --column, or put them in one column."
            )
    return chosen or list(range(width))


def _is_run(first: Row) -> bool:
    filled = list(filter(None, first.cells))
    return len(filled) >= WIDE and all(map(_NUMBER.fullmatch, filled))


def _counts(data: list[Row], index: int) -> bool:
    """Whether this column numbers the rows, up or down."""
    numbers = [int(cell) for row in data if (cell := row.cell(index)).isdecimal() and len(cell) < 20]
    return len(numbers) > 4 and {later - earlier for earlier, later in pairwise(numbers)} in ({1}, {-1})


def _asked_for(column: str, names: list[str]) -> int:
    if names.count(_name(column)) == 1:
        return names.index(_name(column))
    if re.fullmatch("[1-9][0-9]{0,3}", column):
        return int(column) - 1
    raise ValueError(f"has no one column headed {column!r}. Give --column its number, counting from 1.")


def _numbers(results: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """All must be written alike, or the totals for each colour below a list would pass for spins."""
    numbers, first_form = [], None
    for line, cell in results:
        match = _NUMBER.fullmatch(cell)
        if match is None or len(match[2]) > 2 or int(match[2]) > 36:
            raise ValueError(
                f"line {line}: {cell[:40]!r} is no pocket: they are 0 to 36 and 00. "
                "Correct it or, if the file has several columns, name one with --column."
            )
        form = (bool(match[1]), bool(match[3]))
        first_form = first_form or (form if int(match[2]) else None)
        if int(match[2]) and form != first_form:
            raise ValueError(
                f"line {line}: {cell!r} is not written like the results above it. Is it a total?"
            )
        numbers.append((line, match[2]))
    return numbers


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

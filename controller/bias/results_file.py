"""Reads a list of winning numbers as people save it: a run of numbers, or a table with them in one column."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mode

from controller.games.wheels import POCKETS, WheelKind
from drivers.errors import UserError
from drivers.text import read_text

MAX_BYTES = 20_000_000
MAX_TITLE_LINES = 20

_COLOUR = r"(?:red|black|green|rouge|noir|vert|rot|schwarz|grün|rojo|negro|verde|rosso|nero|[rbg])"
_COLOUR_CELL = re.compile(rf"\(?{_COLOUR}\)?")
_NUMBER_CELL = re.compile(rf"(?:{_COLOUR}[ :-]*)?([0-9]{{1,9}})(?:[.,]0+)?(?:[ (-]*{_COLOUR}\)?)?")
_WORD = re.compile(r"[^\W\d_]{2}")
_NO_RESULT = frozenset({"", "-", "void", "no spin", "no-spin", "no_spin", "nospin", "ns", "n/a"})
_FOOTER = re.compile(r"(?:grand )?(?:totals?|sum|count|average)\b")
_COMMENT = re.compile(r"#(?: |$)|//|```|sep=.$")
# The surest names first: "number" may also head a column that counts the spins.
_HEADINGS = (
    {"pocket", "winning number", "winning no", "winningnumber", "winner", "gewinnzahl"},
    {"result", "outcome", "ergebnis", "resultado", "résultat"},
    {"number", "num", "zahl", "numero", "número", "numéro"},
)


@dataclass(frozen=True)
class Results:
    wheel: WheelKind
    pockets: list[str]
    notes: list[str]  # what was assumed or passed over


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_results(path: Path, wheel: WheelKind | None = None, column: str | None = None) -> Results:
    text = unicodedata.normalize("NFKC", read_text(path, MAX_BYTES)).casefold()
    try:
        return _read(text, wheel, column)
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path}: {error}") from None


def _read(text: str, wheel: WheelKind | None, column: str | None) -> Results:
    titles, rows, notes = _separate(_split(text))
    if not rows:
        raise ValueError("holds no winning numbers. Write them one a line, or with commas between them.")
    heading = titles[-1].cells if titles else []
    chosen = _named_column(column, heading) if column else _find_column(heading, rows)
    if chosen is None:
        cells = [(row.line, cell) for row in rows for cell in row.cells if cell and not _is_colour(cell)]
    else:
        cells = [(row.line, row.cell(chosen)) for row in rows]
        if any(len(row.cells) > 1 for row in rows):
            notes.append(f"The numbers were read from column {chosen + 1}.")
    if blanks := sum(cell in _NO_RESULT for _, cell in cells):
        notes.append(f"{blanks:,} entries with no result were passed over.")
    written = [(line, _digits(line, cell)) for line, cell in cells if cell not in _NO_RESULT]
    if not written:
        raise ValueError("holds no winning numbers in that column. Name the right one with --column.")
    return _on_wheel(written, wheel, notes)


def _split(text: str) -> list[_Row]:
    text = re.sub("[\u200b-\u200f\u2060\ufeff]", "", text)
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):  # a JSON array
        text = text.replace("[", " ", 1).rstrip()[:-1]
    lines = ["" if _COMMENT.match(line.strip()) else line for line in text.split("\n")]
    numeric = [line.strip() for line in lines if re.search("[0-9]", line)]
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in numeric) > len(numeric):
            reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
            rows = [_Row(reader.line_num, list(map(_clean, cells))) for cells in reader]
            break
    else:
        rows = [_Row(number, _words(line)) for number, line in enumerate(lines, 1)]
    return [row for row in rows if any(row.cells)]


def _words(line: str) -> list[str]:
    whole = _clean(line)
    if whole in _NO_RESULT or ("," not in whole and _NUMBER_CELL.fullmatch(whole)):
        return [whole]
    return [_clean(word) for word in re.split(r"[\s,;|]+", line.strip())]


def _clean(cell: str) -> str:
    """Spreadsheets keep 00 as text by writing '00 or ="00"."""
    return cell.strip().removeprefix('="').strip("\"'\u2018\u2019\u201c\u201d ")


def _separate(rows: list[_Row]) -> tuple[list[_Row], list[_Row], list[str]]:
    """Parts the title and heading lines, and a last line of totals, from the data."""
    sample = rows[-200:]
    worded_data = 2 * sum(_has_words(row) and _count_numbers(row) > 0 for row in sample) > len(sample)
    width = mode([len(row.cells) for row in sample] or [0])

    def is_title(row: _Row) -> bool:
        numbers = _count_numbers(row)
        out_of_shape = not worded_data or len(row.cells) != width
        mostly_words = _has_words(row) and 2 * numbers <= sum(map(bool, row.cells))
        unnamed_column = row.cells == ["", "0"]  # as pandas heads one
        return numbers == 0 or unnamed_column or (mostly_words and out_of_shape)

    start = 0
    while start < min(len(rows), MAX_TITLE_LINES) and is_title(rows[start]):
        start += 1
    titles, body = rows[:start], rows[start:]
    notes = [f"Line {row.line} was taken for a title or heading." for row in titles]
    while body and _FOOTER.match(next(filter(None, body[-1].cells))):
        notes.append(f"Line {body.pop().line} was taken for a line of totals.")
    repeated = [row.cells for row in titles]  # as where two files were joined
    return titles, [row for row in body if row.cells not in repeated], notes


def _named_column(column: str, heading: list[str]) -> int:
    name = column.strip().casefold()
    if heading.count(name) == 1:
        return heading.index(name)
    if re.fullmatch("[1-9][0-9]{0,3}", name):
        return int(name) - 1
    raise ValueError(f"has no one column headed {column!r}. Give --column its number, counting from 1.")


def _find_column(heading: list[str], rows: list[_Row]) -> int | None:
    """None where every cell is a result."""
    sample = rows[:2000]
    width = max(len(row.cells) for row in sample)
    names = [re.sub(r"[\W_]+", " ", cell).strip() for cell in heading]
    headed = sum(map(bool, names)) > 1 and len(names) >= max(map(_filled_width, sample))
    if not headed and (len(rows) < 3 or width > 100):
        return None
    columns = {index: [row.cell(index) for row in sample] for index in range(width)}
    filled = [index for index, cells in columns.items() if not all(map(_says_nothing, cells))]
    likely = [index for index in filled if _could_be_results(columns[index])]
    for known in _HEADINGS if headed else ():
        named = [index for index in filled if index < len(names) and names[index] in known]
        named = [index for index in named if _holds_numbers(columns[index]) and not _counts(columns[index])]
        if len(named) == 1:
            return named[0]
        if named:
            raise _ambiguous(named)
    if len(likely) == 1 and len(filled) > 1:
        return likely[0]
    # In a grid of results a column that holds only a few may look odd by chance.
    odd = [
        index for index in filled if index not in likely and 2 * sum(map(bool, columns[index])) > len(sample)
    ]
    if len(filled) == 1 or not (odd or headed):
        return None
    raise _ambiguous(likely)


def _ambiguous(columns: list[int]) -> ValueError:
    listed = ", ".join(str(index + 1) for index in columns[:10])
    problem = f"columns {listed} could each" if columns else "no column seems to"
    return ValueError(f"{problem} hold the winning numbers. Name one with --column, by heading or number.")


def _could_be_results(cells: list[str]) -> bool:
    numbers = _numbers(cells)
    if (
        not _holds_numbers(cells)
        or _counts(cells)
        or sum(number > 36 for number in numbers) > len(numbers) / 10
    ):
        return False
    return len(numbers) < 8 or len(set(numbers)) > 2  # a table's number or a flag has hardly any variety


def _holds_numbers(cells: list[str]) -> bool:
    return 2 * len(_numbers(cells)) > sum(cell not in _NO_RESULT for cell in cells)


def _counts(cells: list[str]) -> bool:
    """True for a column that numbers the rows, up or down."""
    steps = [later - earlier for earlier, later in pairwise(_numbers(cells))]
    return len(steps) > 1 and max(steps.count(1), steps.count(-1)) > 0.7 * len(steps)


def _numbers(cells: list[str]) -> list[int]:
    return [int(match[1]) for match in map(_NUMBER_CELL.fullmatch, cells) if match]


def _count_numbers(row: _Row) -> int:
    return len(_numbers(row.cells))


def _filled_width(row: _Row) -> int:
    return max(index for index, cell in enumerate(row.cells, 1) if cell)


def _is_colour(cell: str) -> bool:
    return bool(_COLOUR_CELL.fullmatch(cell))


def _says_nothing(cell: str) -> bool:
    return not cell or _is_colour(cell)


def _has_words(row: _Row) -> bool:
    return any(
        _WORD.search(cell) and not (_is_colour(cell) or _NUMBER_CELL.fullmatch(cell) or cell in _NO_RESULT)
        for cell in row.cells
    )


def _digits(line: int, cell: str) -> str:
    match = _NUMBER_CELL.fullmatch(cell)
    if match is None or int(match[1]) > 36 or len(match[1]) > 2:
        raise ValueError(
            f"line {line}: {cell[:40]!r} is no pocket: they are 0 to 36 and 00. "
            "Correct it or, if the file has several columns, name one with --column."
        )
    return match[1]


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
    if "00" in pockets and "00" not in POCKETS[wheel]:
        line = written[pockets.index("00")][0]
        raise ValueError(
            f"line {line}: a single-zero wheel has no 00. Correct it, or give --wheel double_zero."
        )
    return Results(wheel, pockets, notes)

"""JSON Lines for programs, and CSV that a spreadsheet neither runs nor rewrites."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import call, itemgetter
from typing import TextIO

from controller.core.commands.base import Reply

EVENT_COLUMNS = ("seq", "type", "round", "at", "hash", "part", "detail")
MAX_CELL_CHARS = 30_000  # a spreadsheet's cell holds 32,767, and the rest would spill into new rows
CELLS_REMEMBERED = 10_000  # for each column
EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits of a number
_NOT_REMEMBERED = ("id", "hash", "detail", "result")  # unique, long, or not hashable

# What a spreadsheet shows as written: a short whole number, a time in UTC, a JSON object, or a word.
_KEPT = re.compile(r'(?:0|[1-9][0-9]{0,10}|[0-9-]{10}T[0-9:.]{12}Z)\Z|\{"|[^\W\d_]')
# Words that it reads as a date or a truth value, in the commoner European languages.
_MONTHS = (
    "jan|ene|gen|f[eé][bv]|m[aä]r|mrt|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|"
    "aug|ago|ao[uû]|se[pt]|o[ckut]t|nov|d[eéi][cz]"
)
_REWRITTEN = re.compile(
    rf"(?i)(?:(?:{_MONTHS})[^\W\d_]*[ ./,-]*[0-9][0-9 ./,:-]*|true|false|wahr|falsch|vrai|faux)\s*\Z"
)
# A spreadsheet that expects semicolons or tabs starts a cell after each, whatever the quotes say.
_INNER_FORMULA = re.compile(r"""[;\t\r\n](?=[\s"]*[-=+@'])""")


def write_json_lines(rows: Iterable[Reply], out: TextIO) -> None:
    for row in rows:
        out.write(json.dumps(row) + "\n")


def write_csv(rows: Iterable[Reply], columns: Sequence[str], out: TextIO) -> None:
    out.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    writer = csv.writer(out)
    writer.writerow(columns)
    # Most columns repeat a few values, and judging a text takes far longer than remembering it.
    cells = [
        cell if name in _NOT_REMEMBERED else lru_cache(CELLS_REMEMBERED, typed=True)(cell) for name in columns
    ]
    writer.writerows(map(call, cells, values) for values in map(itemgetter(*columns), rows))


def flat_events(events: Iterable[Reply]) -> Iterator[Reply]:
    """Each type has fields of its own, so they go in one cell as JSON, in several rows if need be."""
    for event in events:
        fields = {key: value for key, value in event.items() if key not in EVENT_COLUMNS[:5]}
        detail = json.dumps(fields).replace(";", r"\u003b") if fields else ""
        for part, start in enumerate(range(0, len(detail) or 1, MAX_CELL_CHARS), 1):
            yield {**event, "part": part, "detail": detail[start : start + MAX_CELL_CHARS]}


def cell(value: object) -> str:
    """Text that a spreadsheet would run or rewrite gets an apostrophe in front."""
    match value:
        case "":
            return ""
        case str():
            text = _INNER_FORMULA.sub(_defused, value)
            return text if _KEPT.match(text) and not _REWRITTEN.match(text) else f"'{text}"
        case bool():
            return str(value).lower()
        case int() | float():
            return str(value) if abs(value) < EXACT_BELOW else f"'{value}"
        case {"pocket": pocket}:
            return cell(pocket)
        case {"cards": cards, "winner": winner}:
            return f"{' '.join(cards)} ({winner})"
        case {"cards": cards}:
            return " ".join(cards)
    return "" if value is None else cell(str(value))


def _defused(separator: re.Match[str]) -> str:
    return f"{separator[0]}'"

"""Card maps as CSV files, however a spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from drivers.errors import UserError
from drivers.shoes.cards import DECK, NO_READ, RANK_NAMES, RANKS, SUIT_NAMES, SUITS, CardMap
from drivers.user_files import read_text, rows_in

MAX_FILE_BYTES = 200_000
MAX_CODES = 520
MAX_CODE_CHARS = 128
MAX_PROBLEMS_SHOWN = 10

_CODE_HEADINGS = {"code", "codes", "barcode", "barcodes"}
_CARD_HEADINGS = {"card", "cards"}
_SPREADSHEET_NUMBER = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d+[.,]0+|\d{1,3}([.,' ]\d{3})+([.,]\d+)?")
_SPELLINGS = {
    f"{rank_word}{joint}{suit_word}".lower(): rank + suit
    for number, (rank, rank_name) in enumerate(zip(RANKS, RANK_NAMES, strict=True), 1)
    for suit, suit_name, sign in zip(SUITS, SUIT_NAMES, "♠♥♣♦", strict=True)
    for rank_word in (rank, rank_name, "10" if number == 10 else rank)
    for joint, suit_word in (("", suit), ("", sign), ("", suit_name), ("of", suit_name))
}


class Row(NamedTuple):
    line: int
    code: str
    card: str


def load_card_map(path: Path) -> CardMap:
    return parse_card_map(read_text(path, MAX_FILE_BYTES), str(path))


def parse_card_map(text: str, name: str) -> CardMap:
    """A map of the whole deck. Raises UserError naming each bad line."""
    rows = parse_rows(text, name)
    lines: dict[str, list[int]] = {card: [] for card in DECK}
    for row in rows:
        lines[row.card].append(row.line)
    if missing := [card for card in DECK if not lines[card]]:
        end = f"ends at line {rows[-1].line} with" if rows else "has"
        problems = [f"it {end} no code for {', '.join(missing)}: add a row for each"]
        problems += [
            f"line {at[1]}: {card} is also on line {at[0]}: should it be a missing card?"
            for card, at in lines.items()
            if len(at) > 1
        ]
        raise _refusal(name, problems)
    return CardMap(name, {row.code: row.card for row in sorted(rows, key=lambda row: row.code)})


def parse_rows(text: str, name: str) -> list[Row]:
    """The rows of a map that may still lack cards."""
    rows: list[Row] = []
    problems = []
    for line, code, spelling in _cells(text, name):
        card = _card(spelling)
        if card is None:
            problems.append(f"line {line}: {spelling!r:.40} is not a card: write rank then suit, as in QS")
        elif problem := code_problem(code) or _clash(code, rows):
            problems.append(f"line {line}: {problem}")
        elif len(rows) == MAX_CODES:
            raise _refusal(name, [f"line {line}: a map holds at most {MAX_CODES} codes"])
        else:
            rows.append(Row(line, code, card))
        if len(problems) > MAX_PROBLEMS_SHOWN:
            break
    if problems:
        raise _refusal(name, problems)
    return rows


def format_card_map(cards: Mapping[str, str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["code", "card"])
    # The apostrophe keeps a spreadsheet from taking the code for a formula. Reading drops it.
    writer.writerows([f"'{code}" if code[0] in "=+-@'#" else code, card] for code, card in cards.items())
    return text.getvalue()


def code_problem(code: str) -> str | None:
    """Why this cannot be a card's code, if it cannot."""
    if not code:
        return "the code is empty"
    if len(code) > MAX_CODE_CHARS:
        return f"the code is longer than {MAX_CODE_CHARS} characters"
    if _SPREADSHEET_NUMBER.fullmatch(code):
        return f"a spreadsheet has turned the code into the number {code}: format the column as text"
    if not (code.isascii() and code.isprintable()) or code != code.strip() or code.endswith('"'):
        return f"code {code!r} must be printable ASCII, with no space at an end and no closing quote"
    if code.upper() == NO_READ or code.startswith("]"):
        return f"code {code!r} is reserved: {NO_READ} means no read, and ] starts a symbology identifier"
    return None


def confusable(code: str, other: str) -> bool:
    """True if a torn read of one code, or Caps Lock, would give the other."""
    code, other = code.lower(), other.lower()
    return code.startswith(other) or code.endswith(other) or other.startswith(code) or other.endswith(code)


def _clash(code: str, rows: Iterable[Row]) -> str | None:
    row = next((row for row in rows if confusable(code, row.code)), None)
    if row is None:
        return None
    if len(code) == len(row.code):
        return f"code {code!r} is used twice: line {row.line} gives it to {row.card}"
    return (
        f"half a scan could mix up code {code!r} and {row.code!r} on line {row.line}: "
        "no code may begin or end another (were leading zeros lost?)"
    )


def _refusal(name: str, problems: list[str]) -> UserError:
    shown = problems[:MAX_PROBLEMS_SHOWN] + ["and more"] * (len(problems) > MAX_PROBLEMS_SHOWN)
    return UserError(f"{name}: is not a usable card map:" + "".join(f"\n    {each}" for each in shown))


def _cells(text: str, name: str) -> Iterator[tuple[int, str, str]]:
    """Each row's line number, code and card, from under the heading."""
    rows = rows_in(text)
    headed = ((place + 1, columns) for place, row in enumerate(rows) if (columns := _heading(row.cells)))
    # With no heading, the columns are plain only if just one of two holds a card.
    bare = (
        (place, (0, 1) if _card(cells[1]) else (1, 0))
        for place, (_, cells) in enumerate(rows)
        if len(cells) == 2 and bool(_card(cells[0])) != bool(_card(cells[1]))
    )
    start, columns = next(chain(headed, bare), (0, None))
    if columns is None:
        raise _refusal(name, ["line 1: no heading says which column is which: start with the line code,card"])
    for row in rows[start:]:
        code, card = map(row.cell, columns)
        comment = row.cells[0].startswith(("#", "```")) and _card(card) is None
        if (code or card) and not comment and _heading(row.cells) is None:
            yield row.line, code, card


def _heading(cells: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    codes = [column for column, word in enumerate(words) if word in _CODE_HEADINGS]
    cards = [column for column, word in enumerate(words) if word in _CARD_HEADINGS]
    return (codes[0], cards[0]) if len(codes) == len(cards) == 1 else None


def _card(spelling: str) -> str | None:
    return _SPELLINGS.get(re.sub(r"[\s\ufe0f]", "", spelling.lower()))

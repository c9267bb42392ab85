"""Reads a gettext PO file of the terminal's and the display's texts, and says by line what is wrong in it."""

import gettext
import logging
import re
from functools import cache
from pathlib import Path

import polib

from drivers.errors import ConfigError
from drivers.user_files import read_text

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).parent / "static" / "languages"
TEMPLATE = SHIPPED / "template.pot"
MAX_CATALOGUE_BYTES = 500_000

# By the English. A plural has forms, each with one number that takes it: the browser finds the like ones.
Catalogue = dict[str, str | list[tuple[int, str]]]

# polib reads a line without its closing quote, and loses a letter.
_LINE = re.compile(r'#.*|((msgctxt|msgid|msgid_plural|msgstr(\[\d\])?)\s+)?"([^"\\]|\\["\\nt])*"|')
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class _Mistake(Exception):
    def __init__(self, line: int | None, problem: str) -> None:
        super().__init__(f"line {line or 1}: {problem}")


def read_catalogue(path: Path) -> Catalogue:
    """Texts that are empty, or marked fuzzy, are left out."""
    try:
        return _parse(read_text(path, MAX_CATALOGUE_BYTES), path)
    except _Mistake as mistake:
        raise ConfigError(f"{path}: {mistake}") from None


def _parse(text: str, path: Path) -> Catalogue:
    if not (file := _po_file(text)):
        raise _Mistake(1, "the file holds no texts. Start from the template.")
    catalogue: Catalogue = {}
    lines: dict[str, int | None] = {}
    for entry in file.translated_entries() + [each for each in file if _is_half_done(each)]:
        key = entry.msgid_with_context
        if key in lines:
            raise _Mistake(entry.linenum, f"this text is also at line {lines[key]}. Remove one of them.")
        lines[key] = entry.linenum
        if key not in _english_plurals():  # no error, since an upgrade may have reworded it
            log.warning("%s: line %s: no screen has the text %r.", path, entry.linenum, entry.msgid[:60])
        elif _english_plurals()[key]:
            catalogue[key] = _plural_forms(entry, file.metadata.get("Plural-Forms", ""))
        else:
            catalogue[key] = _checked(entry, entry.msgstr)
    return catalogue


@cache
def _english_plurals() -> dict[str, str]:
    """Has every text of the screens, most of them with no plural."""
    return {entry.msgid_with_context: entry.msgid_plural for entry in polib.pofile(str(TEMPLATE))}


def _po_file(text: str) -> polib.POFile:
    for number, line in enumerate(text.splitlines(), 1):
        if not _LINE.fullmatch(line.strip()):
            raise _Mistake(number, 'write msgid "…" or msgstr "…", in straight quotes, with \\" inside them.')
        if re.match(r'"Content-Type:.*charset=(?!utf-?8|charset)', line, re.IGNORECASE):
            raise _Mistake(number, "save the file as UTF-8, and write charset=UTF-8 here.")
    try:
        return polib.pofile(text, encoding="utf-8")
    except OSError as error:
        number = int(re.findall(r"\(line (\d+)\)", str(error))[0])
        raise _Mistake(number, "is out of place. Each msgid is followed by its msgstr.") from None


def _is_half_done(entry: polib.POEntry) -> bool:
    return any(entry.msgstr_plural.values()) and not (entry.translated() or entry.fuzzy or entry.obsolete)


def _plural_forms(entry: polib.POEntry, header: str) -> list[tuple[int, str]]:
    try:
        form_of = gettext.c2py(header.partition("plural=")[2].strip("; "))
        examples = {form_of(number): number for number in (0, *range(200, 0, -1))}
    except (ValueError, ArithmeticError):
        example = '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"'
        raise _Mistake(entry.linenum, f"a plural needs a line such as {example} in the header.") from None
    forms = sorted(examples)
    if forms != sorted(entry.msgstr_plural):
        wanted = ", ".join(f"msgstr[{form}]" for form in forms)
        raise _Mistake(entry.linenum, f"by the header's Plural-Forms, this text takes {wanted}.")
    return [(examples[form], _checked(entry, entry.msgstr_plural[form])) for form in forms]


def _checked(entry: polib.POEntry, translation: str) -> str:
    """A plural's form may spell its number out."""
    if not translation.strip():
        raise _Mistake(entry.linenum, "the translation is blank, or one of its forms is.")
    allowed = set(_PLACEHOLDER.findall(entry.msgid + _english_plurals()[entry.msgid_with_context]))
    used = set(_PLACEHOLDER.findall(translation))
    if unknown := used - allowed:
        raise _Mistake(entry.linenum, f"the translation has {{{min(unknown)}}}, which the English has not.")
    if missing := allowed - used - {"count"}:
        raise _Mistake(entry.linenum, f"the translation lacks {{{min(missing)}}}.")
    return translation

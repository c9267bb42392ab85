"""Reads the text files that people save, whichever editor or spreadsheet saved them."""

import codecs
from pathlib import Path

from drivers.errors import UserError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text with plain newlines and no byte-order mark."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise UserError(f"{path}: is larger than the limit of {max_bytes:,} bytes. Is it the right file?")
    text = _decode(raw)
    if text is None or "\0" in text:
        raise UserError(f"{path}: is not a text file. Save it as plain text (UTF-8).")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encodings_for(start: bytes) -> tuple[str, ...]:
    """The encodings worth trying, in order, for a file that starts with these bytes."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return (encoding,)
    if start[1:2] == b"\0":
        return ("utf-16-le",)
    if start[:1] == b"\0":
        return ("utf-16-be",)
    return ("utf-8-sig", "cp1252")


def _decode(raw: bytes) -> str | None:
    for encoding in encodings_for(raw):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None

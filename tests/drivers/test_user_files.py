"""Text opens the same from whichever editor saved it."""

import pytest

from controller.config.template import first_config
from drivers.errors import UserError
from drivers.user_files import read_text

SHORT = ["17\n4\n", "s3cret-pass\n", "code,card\n1010,AS\n"]
NAMES = ["Zoë", "José Müller", "Françoise Œuvre", "Søren £5 €", "Ångström"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_that_a_release_has_opened(tmp_path, encoding):
    path = tmp_path / "table.toml"
    config = first_config(path, "roulette")
    named = [f'{config}[[users]]\nname = "{name}"\n{pad}' for name in NAMES for pad in ("", " ")]
    for text in [*SHORT, *named, *(f"dealer;number\n{name};17\n{name};4\n" for name in NAMES)]:
        path.write_text(text, encoding=encoding, newline="\r\n")
        assert read_text(path, 10**6) == text


@pytest.mark.parametrize("name", ["Иван", "李伟", "Nguyễn", "Ελένη", "😀"])
def test_utf_8_is_never_taken_for_anything_else(tmp_path, name):
    path = tmp_path / "list.csv"
    for text in (name, f"{name}\n", f"dealer;number\n{name};17\n", f"pä{name}ß#\n"):
        path.write_text(text, encoding="utf-8")
        assert read_text(path, 100) == text


def test_what_is_not_text_or_too_large_is_named(tmp_path):
    path = tmp_path / "journal.db"
    path.write_bytes(b"SQLite format 3\0" + bytes(200))
    with pytest.raises(UserError, match="not a text file"):
        read_text(path, 1000)
    with pytest.raises(UserError, match="limit of 100 bytes"):
        read_text(path, 100)


def test_an_empty_file_is_empty_text_with_no_warning(tmp_path, caplog):
    (path := tmp_path / "empty.txt").touch()
    assert (read_text(path, 10), caplog.text) == ("", "")

"""Capture files, as people and other programs save them."""

import gzip
import json

import pytest

from drivers.errors import UserError
from drivers.links.capture import Capture, Event, Traffic, entry_line, header_line

HEADER = '{"capture": 1, "driver": "cammegh"}\n'
CLEAN = HEADER + '{"t": 0, "rx": "2a58"}\n{"t": 0.5, "tx": "0d"}\n'


def read(tmp_path, content: str | bytes) -> list:
    path = tmp_path / "capture.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    capture = Capture(path)
    return [capture.driver, *capture.entries()]


def test_what_is_written_is_read_and_every_line_is_a_read_or_a_write(tmp_path):
    entries = [Traffic(0.000001, "rx", b"\0\xff"), Event(1, "opened", {"round": 3}), Traffic(2, "tx", b"*R")]
    lines = [entry_line(entry) for entry in entries]
    assert read(tmp_path, header_line("cammegh", {"table": "é"}) + "".join(lines)) == ["cammegh", *entries]
    assert all({"rx", "tx"} & json.loads(line).keys() for line in lines)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", " \n\n") + "\x1a",
        CLEAN.rstrip(),
        CLEAN.replace("2a58", "2A 58").replace("cammegh", "Cammegh"),
        CLEAN.replace('"t": 0,', '"t": 0, "note": "café",').encode("cp1252"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == ["cammegh", Traffic(0, "rx", b"*X"), Traffic(0.5, "tx", b"\r")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "is empty"),
        ('{"t": 0, "rx": "00"}\n', "line 1 is not a capture's header"),
        ('{"capture": 2, "driver": "cammegh"}\n', '"capture": 2, and this version reads only 1'),
        (gzip.compress(CLEAN.encode(), mtime=0), "line 1 is not text"),
        (HEADER + "\n*X;2;001\n", "line 3 is not JSON"),
        (HEADER + "[1]\n", "line 2 is not a JSON object"),
        (HEADER + "[" * 100_000 + "\n", "line 2 is not JSON"),
        (HEADER + " " * 1_000_001, "line 2 is longer than"),
        (HEADER + '{"t": 0, "rx": "2a5', "line 2 is cut short"),
        (HEADER + '{"t": 0, "rx": "2a5"}\n', "line 2 needs pairs of hex digits"),
        (HEADER + '{"t": 0, "rx": 17}\n', "line 2 needs pairs of hex digits"),
        (HEADER + '{"t": 0}\n', 'line 2 needs either "rx" or "tx"'),
        *[
            (HEADER + f'{{"t": {t}, "rx": ""}}\n', 'line 2 needs "t"')
            for t in ("NaN", "-1", "1e999", '"1"', "true")
        ],
        (CLEAN + '{"t": 0.4, "rx": ""}\n', "line 4 goes back in time"),
        (CLEAN + CLEAN, "line 4 is a second header"),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_a_malformed_file_is_refused_by_line(tmp_path, content, complaint):
    with pytest.raises(UserError, match=complaint):
        read(tmp_path, content)


def test_the_recorders_own_file_may_end_in_half_a_line(tmp_path):
    content = header_line("cammegh", {"run": "a"}) + '{"t": 0, "rx": "2a"}\n{"t": 1, "r'
    assert read(tmp_path, content) == ["cammegh", Traffic(0, "rx", b"*")]

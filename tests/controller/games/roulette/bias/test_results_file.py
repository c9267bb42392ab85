"""Lists of winning numbers as people save them."""

import json

import pytest

from controller.games.roulette.bias.results_file import read_results
from drivers.errors import UserError

NUMBERS = "17 0 5 32 36 1 9 9 24 3 11 28".split()


def lines(form, heading=None):
    rows = [form.format(n=number, i=index, back=40 - index) for index, number in enumerate(NUMBERS, 1)]
    return "\n".join([heading, *rows] if heading else rows) + "\n"


def read(tmp_path, text, encoding="utf-8", **options):
    path = tmp_path / "list.csv"
    path.write_bytes(text.encode(encoding))
    return read_results(path, **options)


@pytest.mark.parametrize(
    "text",
    [
        *(
            mark.join(NUMBERS)
            for mark in (",", ", ", ";", "\t", " ", "\n", "\r\n", "\r", "\n\n", ",\n", " | ")
        ),
        ",".join(NUMBERS[:10]) + "\n11,28,,,\n",
        "Tisch 3\n" + "\n--\n".join(NUMBERS),
        "Table 7, March\n\n" + ",".join(NUMBERS),
        "# table 7\nsep=;\n" + ";".join(NUMBERS),
        lines("{n}", "Table 7 results\nNumber"),
        lines("{n}", "Number") + "void\n",
        lines('"{n}"'),
        lines("{n}.0"),
        lines("{i},{n}", "```csv\nspin,result") + "```",
        lines("{n:0>2}"),
        lines("'{n}"),
        lines('="{n}"'),
        "Result\n" + ",".join(NUMBERS),
        lines("{i},{n}", "Number,Result"),
        lines("{i},{n}", "#,Number"),
        lines("2026-03-{i:02} 20:15;{n};red", "Time;POCKET;Colour"),
        lines("7,{n},Ann Lee", "Night,3\ntable,result,dealer"),
        "black;zero;red\n" + "".join(f"{';' * (int(n) % 3)}{n}\n" for n in NUMBERS),
        lines("{i},{n},1{back},Ann", "round,WINNING_NUMBER,staked,croupier") + "13,,0,Ann\n",
    ],
)
def test_every_form_gives_the_same_numbers(tmp_path, text):
    results = read(tmp_path, text)
    assert (results.pockets, results.wheel) == (NUMBERS, "single_zero")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert read(tmp_path, lines("{i};{n}", "Tour;Numéro"), encoding, column="numéro").pockets == NUMBERS


def test_double_zero_is_not_zero(tmp_path):
    results = read(tmp_path, "0,00,5,'00,05")
    assert (results.pockets, results.wheel) == (["0", "00", "5", "00", "5"], "double_zero")
    assert read(tmp_path, "0,5", wheel="double_zero").wheel == "double_zero"


def test_a_column_can_be_named(tmp_path):
    text = "left,right\n1,20\n7,3\n30,14\n"
    assert read(tmp_path, text, column="Right").pockets == ["20", "3", "14"]
    assert read(tmp_path, text, column="1").pockets == ["1", "7", "30"]
    assert read(tmp_path, "17 0 5\n32 36\n", column="all").pockets == NUMBERS[:5]


def test_the_notes_say_what_was_read(tmp_path):
    notes = read(tmp_path, lines("{i},{n}", "spin,result") + "13,void\n").notes
    assert notes == [
        "Line 1 was taken for a title or heading.",
        "12 results were read from column 2, in 13 rows.",
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no winning numbers"),
        ("Number\n", {}, "holds no winning numbers"),
        ("1\n2\n37\n", {}, "line 3: '37' is no pocket"),
        ("1,2,x,4", {}, "line 1: 'x' is no pocket"),
        ("1,2,oops,4\n5,6,7,8,9,10,11", {"column": "all"}, "line 1: 'oops' is no pocket"),
        ("17 0 5\n32 36 1\n", {}, "line 1: has several columns.*--column"),
        (lines("{i},{n}"), {}, "line 1: has several columns"),
        (lines("{n};black"), {}, "line 1: has several columns"),
        (lines("7,{n},Ann", "table,won,dealer"), {}, "line 2: has several columns"),
        (lines("{n}", "Table 3") + "Red 5\nBlack 6\n", {}, "line 14: 'red 5' is no pocket"),
        (lines("{n}") + "Total\n12\n", {}, "line 13: 'total' is no pocket"),
        (lines("{i},{n}", "spin,result") + "Summe,12\n", {}, "line 14: starts unlike"),
        (json.dumps(NUMBERS), {}, "line 1: .* is no pocket"),
        ("dealer,number\nd1,#REF!\nd1,17\n", {}, "line 2: '#ref!' is no pocket"),
        ("who,won\nd1,#REF!\nd1,17\n", {"column": "won"}, "line 2: '#ref!' is no pocket"),
        ("black;red\n22;\n;16\n33;\n", {"column": "red"}, "line 2: has nothing in column 2"),
        (lines("{n} red"), {}, "holds no winning numbers"),
        ("4\n-3\n", {}, "line 2: '-3' is no pocket"),
        ("4\n1.5\n", {}, "line 2: '1.5' is no pocket"),
        (lines("{i},{n}", "spin,result") + "13,71\n", {}, "line 14: '71' is no pocket"),
        ("left,right\n1,20\n7,3\n30,14\n", {}, "line 2: has several columns"),
        ("a,b\n1,2\n", {"column": "c"}, "no one column headed 'c'"),
        ("1\n00\n", {"wheel": "single_zero"}, "line 2: a single-zero wheel has no 00"),
        ("05,00,17", {"wheel": "double_zero"}, "0 cannot be told from 00"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, options, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text, **options)

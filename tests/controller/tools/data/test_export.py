"""Exports of rounds, bets and events."""

import csv
import io
import json

import pytest

from controller.cli.data.export import export
from controller.core.commands.money import RecordToken, Withdraw
from controller.core.commands.staff import Correct
from controller.games.roulette.bias.results_file import read_results
from controller.tools.data.formats import MAX_CELL_CHARS, cell, flat_events
from drivers.errors import UserError
from simulators.virtual import PLATFORM, VirtualTable

FORMULA = '=HYPERLINK("x")'
TOKEN_HASH = "ab" * 32


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Round 1 is 00, round 2 is corrected from 8 to 1, and round 3 is open."""
    with VirtualTable(tmp_path_factory.mktemp("table"), roulette={"wheel": "double_zero"}) as table:
        for player in (FORMULA, "Zoë"):
            table.buy_in(player, 10_000)
        table.do(RecordToken, PLATFORM, player="Zoë", token_sha256=TOKEN_HASH, seconds=60)
        table.open()
        table.wait_for("betting")
        table.bet(FORMULA, "00", 100, id="12345678901234567890")
        table.bet("Zoë", "7/8/9", 100, id="bet-b")
        table.bet("Zoë", "red", 500, id="bet-c")
        table.do(Withdraw, PLATFORM, bet="bet-c")
        table.spin("00")
        table.wait_for("betting")
        table.bet("Zoë", "1/2", 200, id="bet-d")
        table.spin("8")
        table.wait_for("betting")
        table.bet("Zoë", "dozen-1", 500, id="bet-e")
        table.do(Correct, round=2, result={"pocket": "1"}, reason="video;=1+1")
        yield table


def exported(table, path, subject, **options):
    export(subject, table.config.table.state_dir.parent / "table.toml", path, **options)
    text = path.read_bytes().decode()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in text.splitlines()]
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def columns(rows, names):
    return [tuple(row[name] for name in names.split()) for row in rows]


def test_bets_as_csv(table, tmp_path):
    assert columns(exported(table, tmp_path / "bets.csv", "bets"), "id player on status payout") == [
        ("'12345678901234567890", f"'{FORMULA}", "'00", "won", "3600"),
        ("bet-b", "Zoë", "'7/8/9", "lost", "0"),
        ("bet-c", "Zoë", "red", "withdrawn", "500"),
        ("bet-d", "Zoë", "'1/2", "won", "3600"),
        ("bet-e", "Zoë", "dozen-1", "accepted", ""),
    ]


def test_json_lines_are_exact_and_agree_with_the_balances(table, tmp_path):
    bets = exported(table, tmp_path / "bets.jsonl", "bets")
    assert columns(bets, "id on")[0] == ("12345678901234567890", "00")
    for player in (FORMULA, "Zoë"):
        net = sum((bet["payout"] or 0) - bet["amount"] for bet in bets if bet["player"] == player)
        assert table.balance(player) == 10_000 + net


def test_rounds_as_csv_which_the_bias_command_reads(table, tmp_path):
    path = tmp_path / "rounds.csv"
    assert columns(exported(table, path, "rounds"), "round status result corrected bets staked paid") == [
        ("1", "settled", "'00", "false", "2", "200", "3600"),
        ("2", "settled", "1", "true", "1", "200", "3600"),
        ("3", "open", "", "false", "1", "500", ""),
    ]
    assert read_results(path).pockets == ["00", "1"]
    assert path.stat().st_mode & 0o777 == 0o600


def test_events_are_whole_and_hold_no_secret(table, tmp_path):
    events = exported(table, tmp_path / "events.jsonl", "events")
    assert [event["seq"] for event in events] == list(range(1, table.engine.published_seq + 1))
    assert not any(word in json.dumps(events) for word in (TOKEN_HASH, "token_sha256", "digest", "pulses"))
    assert next(event for event in events if event["type"] == "bought_in")["request_id"] == "request-1"
    with_evidence = json.dumps(exported(table, tmp_path / "all.jsonl", "events", evidence=True))
    assert "pulses" in with_evidence
    assert TOKEN_HASH not in with_evidence


def test_a_span_of_rounds_includes_their_later_corrections(table, tmp_path):
    events = exported(table, tmp_path / "events.csv", "events", from_round=2, to_round=2)
    assert {event["round"] for event in events} == {"2"}
    assert (events[0]["type"], events[-1]["type"]) == ("round_opened", "round_corrected")
    assert ";" not in events[-1]["detail"]
    assert json.loads(events[-1]["detail"])["reason"] == "video;=1+1"
    assert exported(table, tmp_path / "none.csv", "events", from_round=9) == []


def test_it_prints_by_default_and_overwrites_nothing(table, tmp_path, capfd):
    config = table.config.table.state_dir.parent / "table.toml"
    export("rounds", config, chosen="jsonl", to_round=1)
    assert json.loads(capfd.readouterr().out)["result"] == {"pocket": "00"}
    with pytest.raises(UserError, match="exists already"):
        export("rounds", config, config)
    with pytest.raises(UserError, match="comes after"):
        export("rounds", config, from_round=2, to_round=1)


def test_red_dog(tmp_path):
    with VirtualTable(tmp_path, "red_dog") as table:
        table.buy_in("ann", 5000)
        table.open()
        table.wait_for("betting")
        table.bet("ann", "ante", 500, id="a")
        table.deal("2S", "TH")
        table.decide("a", "raise")
        table.deal("5D")
        first = exported(table, tmp_path / "rounds.csv", "rounds")[:1]
        assert columns(first, "result staked paid") == [("2S TH 5D", "1000", "2000")]


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\uff1d1", "'quoted", '"=1', "00", "007", "1/2"),
        *(
            "0/00/2",
            "1e5",
            "1.50",
            "12:30",
            "123456789012",
            "MARCH1",
            "sep-2",
            "Dec 5, 2020",
            "TRUE",
            "$5",
            "(5)",
        ),
    ],
)
def test_text_that_a_spreadsheet_would_run_or_rewrite_is_marked(text):
    assert cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["17", "0", "red", "player-1", "Zoë", "2027-01-15T08:00:00.000Z", "a; b"])
def test_plain_text_is_left_alone(text):
    assert cell(text) == text


def test_no_formula_hides_behind_a_semicolon_and_no_digit_is_lost():
    assert cell("a;=1+1; @x") == "a;'=1+1;' @x"
    assert (cell(-500), cell(10**15 - 1), cell(2**53 - 1)) == ("-500", "9" * 15, "'9007199254740991")


def test_a_long_event_is_split_over_rows():
    event = {"seq": 1, "type": "t", "round": 0, "at": "", "hash": "", "bets": ["x" * 100] * 700}
    parts = list(flat_events([event]))
    assert [part["part"] for part in parts] == [1, 2, 3]
    assert max(len(part["detail"]) for part in parts) == MAX_CELL_CHARS
    assert json.loads("".join(part["detail"] for part in parts)) == {"bets": event["bets"]}

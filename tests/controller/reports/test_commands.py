"""`report`, `dispute` and exports by day, as a user runs them."""

import csv
import hashlib
import io
import json
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from controller.cli.data.dispute import dispute
from controller.cli.data.export import export
from controller.cli.data.report import report
from controller.core.actors import Actor
from controller.core.commands.money import RecordToken
from controller.core.commands.staff import Correct, SignIn
from controller.core.events import Started
from controller.journal.database import connect
from controller.journal.verify import verify_journal
from controller.tools.data.archive import archive_rounds
from drivers.errors import UserError
from simulators.setup import write_config
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.system.commands import tableside

RELEASED = sorted((Path(__file__).parents[1] / "journal").glob("format-*.sql"))
TOKEN_HASH = "ab" * 32
CROUPIER = "=[bold]Zoë"


def play_three_days(folder):
    """Round 2 opens on the first day and ends on the second, and round 1 is corrected on the third."""
    settings = {"timezone": "Europe/Malta", "day_starts": "06:00", "currency": "EUR"}
    with VirtualTable(folder, table=settings, wheel={"driver": "cammegh"}) as table:
        table.engine.start(Started(version="9.9", digest="f00d", device={}))
        table.do(SignIn, Actor(CROUPIER, "croupier"))
        table.buy_in("a", 100_000)
        table.open()
        table.wait_for("betting")
        table.do(RecordToken, PLATFORM, player="a", token_sha256=TOKEN_HASH, seconds=60)
        for stake, stamp in ((100, "15T08:01"), (200, "16T05:00"), (300, "17T04:50")):
            table.bet("a", "17", stake, id=f"bet-{stake}")
            table.clock.epoch = datetime.fromisoformat(f"2027-01-{stamp}Z").timestamp() - table.clock.now
            table.spin("8")
            table.wait_for("betting")
        table.clock.epoch += 3600
        table.do(Correct, round=1, result={"pocket": "17"}, reason="video \x1b[2J")
    return folder / "table.toml"


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return play_three_days(tmp_path_factory.mktemp("table"))


@pytest.fixture
def printed(capfd):
    def run(command, *arguments, **options):
        command(*arguments, **options)
        return capfd.readouterr().out

    return run


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_a_days_json_from_the_installed_command(config):
    made = json.loads(tableside("report", "--config", config, "--day", "2027-01-17", "--json").stdout)
    assert [made[name] for name in ("handle", "paid", "corrections", "hold")] == [0, 0, 3600, -3600]


def test_tables_for_people(config, printed):
    text = printed(report, [config], from_day="2027-01-15", to_day="2027-01-17")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "Hold -30.00 -500.00% of the handle" in lines
    assert any(line.startswith("2027-01-16 2 0 5.00 0.00 0.00 5.00 0.14 994.00") for line in lines)
    assert CROUPIER in text and "from 8 black to 17 black" in text and "\x1b" not in text


def test_each_part_as_csv(config, printed, tmp_path):
    days = {"from_day": "2027-01-15", "to_day": "2027-01-17"}
    report([config], output=tmp_path / "days.csv", **days)
    assert [row["hold"] for row in rows_in((tmp_path / "days.csv").read_text())] == ["100", "500", "-3600"]
    croupiers = rows_in(printed(report, [config], as_csv=True, part="croupiers", **days))
    assert (croupiers[0]["croupier"], croupiers[0]["handle"]) == (f"'{CROUPIER}", "600")
    assert float(croupiers[0]["minutes_in_play"]) > 0
    exceptions = rows_in(printed(report, [config], as_csv=True, part="exceptions", **days))
    assert [row["kind"] for row in exceptions] == ["start", "correction"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"as_json": True, "as_csv": True}, "Choose one"), ({"part": "days"}, "goes with --csv")],
)
def test_options_that_do_not_go_together(config, options, message):
    with pytest.raises(UserError, match=message):
        report([config], **options)


def test_exports_by_day_cut_where_the_report_does(config, printed):
    def exported(subject, column, **options):
        return [row[column] for row in rows_in(printed(export, subject, config, **options))]

    assert exported("rounds", "round", day="2027-01-15") == ["1"]
    assert exported("bets", "id", day="2027-01-16") == ["bet-200", "bet-300"]
    assert exported("rounds", "round", from_day="2027-01-16", from_round=3) == ["3", "4"]
    assert (
        exported("rounds", "round", to_day="2027-01-14") == exported("events", "seq", day="2027-01-14") == []
    )
    days = [exported("events", "seq", day=f"2027-01-{day}") for day in (15, 16, 17)]
    assert [*days[0], *days[1], *days[2]] == exported("events", "seq") and all(days)
    assert exported("events", "type", day="2027-01-17", to_round=1) == ["round_corrected"]
    assert "round_corrected" not in exported("events", "type", to_day="2027-01-16", to_round=1)


def test_a_dispute_file_can_be_checked_by_itself_and_against_the_journal(config, printed):
    text = printed(dispute, config, 1)
    file = json.loads(text)
    assert (file["table"], file["result"], file["croupier"]) == ("roulette-1", {"pocket": "17"}, CROUPIER)
    assert (file["software"]["digest"], file["rules"]["limits"]["inside_min"]) == ("f00d", 100)
    assert [(bet["id"], bet["payout"]) for bet in file["bets"]] == [("bet-100", 3600)]
    assert [each["previous"] for each in file["corrections"]] == [{"pocket": "8"}]
    assert next(event for event in file["events"] if event["type"] == "pocket_read")["evidence"]
    assert TOKEN_HASH not in text

    *during, correction = links = file["chain"]
    assert [link["previous_hash"] for link in during[1:]] == [link["hash"] for link in during[:-1]]
    shown = [link for link in links if link["body"]]
    assert len(shown) == len(links) - 1 == len(file["events"]) + 1
    for link in shown:
        assert hashlib.sha256((link["previous_hash"] + link["body"]).encode()).hexdigest() == link["hash"]
    verify_journal(config.parent / "state/journal.db", {correction["seq"]: correction["hash"]})
    with pytest.raises(UserError, match="There is no round 5"):
        dispute(config, 5)


def test_archived_days_are_read_from_their_file_or_name_it(tmp_path, printed):
    config, folder = play_three_days(tmp_path), tmp_path / "archives"
    folder.mkdir()

    def everything(**given):
        return (
            printed(report, [config], from_day="2027-01-15", to_day="2027-01-17", as_json=True, **given),
            json.loads(printed(dispute, config, 1, **given)) | {"made_at": None},
            *(
                printed(export, subject, config, day="2027-01-15", **given)
                for subject in ("rounds", "bets", "events")
            ),
        )

    before, last_day = everything(), printed(report, [config], day="2027-01-17")
    archive_rounds(
        write_config(tmp_path / "again", "roulette", {"table": {"state_dir": "../state"}}), 3, folder
    )
    assert everything(archive=[folder]) == before
    assert printed(report, [config], day="2027-01-17") == last_day
    (file,) = folder.iterdir()
    for command in (
        lambda: report([config], day="2027-01-15"),
        lambda: dispute(config, 1),
        lambda: export("bets", config, day="2027-01-15"),
    ):
        with pytest.raises(UserError, match=file.name):
            command()


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_journal_of_the_first_release_as_it_was_left(tmp_path, printed, dump):
    config = write_config(tmp_path, "red_dog" if "red-dog" in dump.stem else "roulette")
    config.table.state_dir.mkdir()
    with closing(connect(config.journal_path)) as db:
        db.execute(dump.read_text())
        (day,) = db.execute("SELECT substr(json_extract(body, '$.at'), 1, 10) FROM events").fetchone()
    made = json.loads(printed(report, [tmp_path / "table.toml"], day=day, as_json=True))
    ledger = verify_journal(config.journal_path).state.ledger
    assert made["handle"] > 0 and made["hold"] - made["in_prison"] == ledger.balance("house")
    file = json.loads(printed(dispute, tmp_path / "table.toml", 1))
    assert file["bets"] and file["software"] is None

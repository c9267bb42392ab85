"""`report` over several tables."""

import json

import pytest

from controller.cli.data.report import report
from controller.core.actors import Actor
from controller.core.commands.staff import Correct, SignIn
from controller.reports.totals import add_up
from drivers.errors import UserError
from simulators.virtual import VirtualTable
from tests.controller.reports.test_commands import rows_in
from tests.support.system.commands import tableside

DAY = "2027-01-15"
# Each table plays one round, in which the stake is on 17. The first one's is then corrected to 17.
TABLES = {
    "one": ("anna", 100, "8", {"currency": "EUR"}),
    "two": ("anna", 200, "17", {"currency": "EUR"}),
    "three": ("ben", 400, "8", {"currency": "EUR", "timezone": "Europe/Malta", "day_starts": "06:00"}),
    "yen": ("anna", 800, "8", {"currency": "JPY"}),
    "mills": ("anna", 1600, "8", {"currency": "EUR", "currency_digits": 3}),
}
ONE_AND_TWO = {"handle": 300, "paid": 7200, "corrections": 3600, "hold": -10_500}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("floor")
    for name, (croupier, stake, pocket, settings) in TABLES.items():
        with VirtualTable(
            folder / name, table={"id": name, **settings}, wheel={"driver": "cammegh"}
        ) as table:
            table.do(SignIn, Actor(croupier, "croupier"))
            table.buy_in("a", 10_000)
            table.open()
            table.wait_for("betting")
            table.bet("a", "17", stake)
            table.spin(pocket)
            table.wait_for("betting")
            if name == "one":
                table.do(Correct, round=1, result={"pocket": "17"}, reason="video")
    return folder


@pytest.fixture
def printed(folder, capfd):
    def run(names, day=DAY, **options):
        report([folder / name / "table.toml" for name in names.split()], day=day, **options)
        return capfd.readouterr().out

    return run


def test_tables_and_croupiers_are_added_up_within_each_currency(printed):
    made = json.loads(printed("one two three yen", as_json=True))
    assert made["tables"][1] | {"as_of": ""} == json.loads(printed("two", as_json=True)) | {"as_of": ""}
    assert made["totals"] == {
        "EUR": {"handle": 700, "paid": 7200, "corrections": 3600, "hold": -10_100},
        "JPY": {"handle": 800, "paid": 0, "corrections": 0, "hold": 800},
    }
    named = [each for each in made["croupiers"] if each["croupier"]]
    assert [(each["croupier"], each["tables"], each["rounds"], each["hold"]) for each in named] == [
        ("anna", ["one", "two"], 2, -10_500),
        ("ben", ["three"], 1, 400),
        ("anna", ["yen"], 1, 800),
    ]
    assert "start at different times" in made["notes"][0] and made["missing"] == []


def test_different_or_unknown_decimals_are_never_added_together(printed):
    made = json.loads(printed("one two mills", as_json=True))
    assert {key: each["handle"] for key, each in made["totals"].items()} == {"EUR/2": 300, "EUR/3": 1600}
    unknown = add_up([each | {"currency_digits": None} for each in made["tables"][:2]])
    assert list(unknown["totals"]) == ["EUR/one", "EUR/two"]


def test_a_person_and_a_spreadsheet_get_the_same_figures(printed):
    lines = [line.split() for line in printed("one two yen").splitlines()]
    euros, yen = (line[:7] for line in lines if line[:1] == ["Total"])
    assert euros == ["Total", "2", "0", "3.00", "72.00", "36.00", "-105.00"] and yen[-1] == "800"
    for part, expected in {
        "days": [("one", "-3500"), ("two", "-7000"), ("yen", "800")],
        "croupiers": [("one two", "-10500"), ("yen", "800")],
        "totals": [("one two", "-10500"), ("yen", "800")],
    }.items():
        rows = rows_in(printed("one two yen", as_csv=True, part=part))
        assert [(row["table"], row["hold"]) for row in rows if row["hold"] != "0"] == expected


@pytest.mark.parametrize("form", ["json", "csv", "table"])
def test_a_missing_table_is_named_and_is_not_zero(folder, tmp_path, form):
    (tmp_path / "empty.toml").write_text((folder / "yen/table.toml").read_text())  # it has no journal
    configs = [
        folder / "one/table.toml",
        tmp_path / "gone.toml",
        tmp_path / "empty.toml",
        folder / "two/table.toml",
    ]
    done = tableside(
        "report", *(f"--config={path}" for path in configs), "--day", DAY, "--format", form, status=1
    )
    assert "gone: " in done.stderr and "yen: " in done.stderr
    if form == "json":
        made = json.loads(done.stdout)
        assert made["totals"] == {"EUR": ONE_AND_TWO}
        assert [each["table"] for each in made["missing"]] == ["gone", "yen"]
    elif form == "csv":
        rows = [(row["table"], row["hold"], bool(row["problem"])) for row in rows_in(done.stdout)]
        assert rows[2:] == [("gone", "", True), ("yen", "", True)]
    else:
        assert "yen is MISSING" in done.stdout and "Total (incomplete)" in done.stdout


def test_a_table_given_twice_is_refused(printed):
    with pytest.raises(UserError, match="one is given more than once"):
        printed("one two two/../one")


def test_yesterday_is_one_date_that_every_table_has_finished(printed, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_147_600)  # 01:00 UTC on the 17th: the 16th in Malta's day
    made = json.loads(printed("one three", day="yesterday", as_json=True))
    assert [(each["first_day"], each["closed"]) for each in made["tables"]] == [(DAY, True)] * 2
    with pytest.raises(UserError, match="different days"):
        add_up([made["tables"][0], made["tables"][1] | {"last_day": "2027-01-16"}])

"""A game is one package and one line of registration. Little else may know its name."""

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import controller
from controller.core.commands.staff import Correct
from controller.core.money.odds import house_edges
from controller.games import GAMES
from controller.games.cards.commands import ConfirmShuffle
from controller.journal import writer
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from simulators.live import LiveTable, wait_until
from simulators.virtual import VirtualTable
from tests.controller.games.high_card import HIGH_CARD
from tests.support.play import paid

ROOT = Path(__file__).parents[3]
REGISTERED = """
from controller.games import GAMES
from tests.controller.games.high_card import HIGH_CARD
GAMES["high_card"] = HIGH_CARD
from controller.cli.main import main
main()
"""


@pytest.fixture
def high_card(monkeypatch):
    monkeypatch.setitem(GAMES, "high_card", HIGH_CARD)
    return "high_card"


def test_it_plays_recovers_is_corrected_and_verifies(high_card, virtual, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
    table = virtual(high_card, high_card={"decks": 2, "shuffle": "cut_card"})
    table.do(ConfirmShuffle)
    table.deal("4C")
    assert table.view["burns_due"] == 2
    table.deal("9C", "JD")
    table.bet("a", "left", 510, id="first")
    table.bet("a", " Left ", 510, id="second")
    table.bet("b", "right", 500)
    table.deal("KS", "3H")
    assert (table.view["result"]["winner"], table.balance("a"), table.balance("b")) == (
        "left",
        100_969,
        99_500,
    )
    assert (paid(table, "first"), paid(table, "second")) == (("won", 994), ("won", 995))

    table.wait_for("betting")
    table.bet("b", "right", 500, id="cut short")
    table.deal("2S")
    table.restart()
    assert (table.view["fault"]["code"], paid(table, "cut short")) == ("restart", ("void", 500))
    table.resume()
    table.do(Correct, round=1, result={"cards": ["KS", "KH"]}, reason="video")
    assert (table.balance("a"), table.balance("b"), paid(table, "first")) == (100_000, 100_000, ("push", 510))
    assert verify_journal(table.config.journal_path).state.round == 3
    assert house_edges(table.engine.table.state.rules)["left"] == Fraction(8, 17) / 20


def test_a_real_service_plays_it(high_card, tmp_path):
    class Table(LiveTable):
        program = ("-c", REGISTERED)

    with Table(tmp_path, high_card) as table:
        table.open()
        table.buy_in("a", 1000)
        table.wait_for("betting")
        table.bet("a", "right", 1000)
        for card in ("2C", "5S", "AH"):
            table.shoe.scan(card)
        assert table.wait_for_round(1)["result"] == {"cards": ["5S", "AH"], "winner": "right"}
        assert table.balance("a") == 1950
        assert "high_card" in table.http.get("/openapi.json").text
        wait_until(lambda: "round 1: 5S AH" in table.log_path.read_text(), "the log")
    verify = [sys.executable, "-c", REGISTERED, "verify", "-c", table.config_path]
    assert subprocess.run(verify, cwd=ROOT, capture_output=True, text=True).stdout.startswith("OK")


def test_a_release_without_the_game_says_so(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setitem(GAMES, "high_card", HIGH_CARD)
        with VirtualTable(tmp_path, "high_card") as table:
            path = table.config.journal_path
    with pytest.raises(BadRecord, match=r"'high_card', which this release does not play\. A later release"):
        verify_journal(path)


def files_outside_games_that_name(pattern):
    controller = ROOT / "controller"
    paths = (path for path in controller.rglob("*.py") if not path.is_relative_to(controller / "games"))
    return {str(path.relative_to(controller)) for path in paths if re.search(pattern, path.read_text(), re.I)}


def test_only_the_tools_for_wheels_and_recordings_name_a_game():
    assert files_outside_games_that_name(r"roulette|red.?dog|baccarat") == {
        "adapters/device_health.py",
        "adapters/recorder/setup.py",
        "adapters/wheel_health.py",
        "cli/data/bias.py",
        "tools/replay.py",
    }


def test_prison_is_named_only_where_held_stakes_are_shown_to_people():
    naming = files_outside_games_that_name("prison")
    assert {path for path in naming if not path.startswith(("core/", "reports/", "tools/data/"))} == set()


def test_few_files_outside_the_games_know_of_any():
    package = Path(controller.__file__).parent
    naming = [
        path
        for path in package.rglob("*.py")
        if package / "games" not in path.parents
        and re.search("roulette|red.?dog|baccarat|prison", path.read_text(), re.IGNORECASE)
    ]
    assert len(naming) <= 9, naming

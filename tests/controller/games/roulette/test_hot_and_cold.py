from controller.core.commands.staff import Correct
from controller.games.roulette import hot_and_cold as module
from controller.games.roulette.hot_and_cold import ReadHotAndCold, hot_and_cold
from controller.games.roulette.wheels import POCKETS
from simulators.virtual import SUPERVISOR
from tests.support.play import play

WHEEL = POCKETS["single_zero"]


def listed(entries):
    return [(entry["pocket"], entry["hits"]) for entry in entries]


def test_equals_are_ranked_by_when_they_last_came():
    counted = hot_and_cold(["00", "9", "7", "7", *map(str, range(1, 37))], WHEEL)
    assert counted["spins"] == sum(counted["hits"].values()) == 39
    assert listed(counted["hot"]) == [("7", 3), ("9", 2), ("1", 1), ("2", 1)]
    assert listed(counted["cold"]) == [("0", 0), ("36", 1), ("35", 1), ("34", 1)]


def test_nothing_is_cold_before_the_first_spin():
    assert hot_and_cold([], WHEEL) == {"spins": 0, "hot": [], "cold": [], "hits": {}}


def test_only_the_last_rounds_count_and_as_they_were_corrected(virtual, monkeypatch):
    monkeypatch.setattr(module, "ROUNDS", 4)
    table = virtual()
    for pocket in ("1", "2", "3", "4", "5"):
        play(table, pocket)
    table.do(Correct, SUPERVISOR, id="a", round=2, result={"pocket": "4"}, reason="video")
    table.do(Correct, SUPERVISOR, id="b", round=3, result=None, reason="a hand")
    assert listed(table.do(ReadHotAndCold, SUPERVISOR)["hot"]) == [("4", 2), ("5", 1)]

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from controller.core.commands.staff import Correct, Void
from controller.games.baccarat import state
from controller.games.baccarat.hand import hand_outcome
from controller.games.baccarat.queries import ReadRoads
from controller.games.baccarat.roads import draw, played
from controller.games.cards.commands import CallCutCard, ConfirmShuffle
from controller.journal import writer

HANDS = {"B": ["2S", "4H", "3D", "5C"], "P": ["4H", "2S", "5D", "3C"], "T": ["KS", "QH", "7D", "7C"]}
DERIVED = ("big_eye", "small", "cockroach")
SIX_TAILS = "B" * 20 + "P" * 19 + "B" * 18 + "P" * 17 + "B" * 16 + "P" * 3 + "BB"


def roads(letters):
    return draw([played(number, hand_outcome(HANDS[letter])) for number, letter in enumerate(letters, 1)])


def picture(cells):
    signs = {(cell["x"], cell["y"]): (cell.get("winner") or cell["colour"])[0] for cell in cells}
    width, height = (1 + max(axis) for axis in zip(*signs, strict=True))
    return ["".join(signs.get((x, y), ".") for x in range(width)) for y in range(height)]


def test_the_bead_plate_runs_down_and_then_across():
    assert picture(roads("BPTBBPPT")["bead"]) == ["bp", "pt", "t.", "b.", "b.", "p."]


def test_a_streak_turns_at_the_floor_or_a_taken_cell_and_stays_turned():
    assert picture(roads("B" * 7 + "P" * 8 + "B" * 5)["big"]) == [
        "bpb..",
        "bpb..",
        "bpb..",
        "bpbb.",
        "bpppp",
        "bb...",
    ]


@pytest.mark.parametrize(
    ("letters", "ties"), [("TT", []), ("TBT", [2]), ("BTTBPT", [2, 0, 1]), ("TTPB", [2, 0])]
)
def test_a_tie_is_counted_on_the_last_cell_or_else_the_first(letters, ties):
    assert [cell["ties"] for cell in roads(letters)["big"]] == ties


def test_the_derived_roads():
    drawn = roads("BBPBBBPTPBP")  # streaks of 2, 1, 3, 2, 1 and 1
    assert [[mark["colour"][0] for mark in drawn[road]] for road in DERIVED] == [
        [*"bbrbrbb"],
        [*"rbbbbb"],
        [*"rrr"],
    ]
    assert picture(drawn["big_eye"]) == ["brbrb", "b...b"]


def test_pairs_naturals_and_counts():
    hands = (["KS", "5H", "KD", "4C"], ["KS", "3H", "QD", "3C", "6S", "KH"], HANDS["P"])
    drawn = draw([played(number, hand_outcome(cards)) for number, cards in enumerate(hands, 7)])
    assert drawn["bead"][1] == {
        "x": 0,
        "y": 1,
        "round": 8,
        "winner": "tie",
        "total": 6,
        "natural": False,
        "player_pair": False,
        "banker_pair": True,
    }
    assert [(cell["ties"], cell["banker_pair"]) for cell in drawn["big"]] == [(1, True), (0, False)]
    assert drawn["counts"] == {
        "hands": 3,
        "player": 1,
        "banker": 1,
        "tie": 1,
        "player_pair": 1,
        "banker_pair": 1,
        "natural": 2,
    }


@given(st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 9)), max_size=12))
@example([(letter, 1) for letter in SIX_TAILS])
def test_no_cell_is_covered_or_moved_and_the_preview_comes_true(streaks):
    letters = "".join(letter * length for letter, length in streaks)
    now = roads(letters)
    for side, letter in (("player", "P"), ("banker", "B")):
        then = roads(letters + letter)
        for road in ("bead", "big", *DERIVED):
            places = [(cell["x"], cell["y"]) for cell in then[road]]
            assert len(set(places)) == len(places)
            assert all(0 <= y < 6 for _, y in places)
            assert places[: len(now[road])] == [(cell["x"], cell["y"]) for cell in now[road]]
        for road in DERIVED:
            added = [mark["colour"] for mark in then[road][len(now[road]) :]]
            assert (added or [None]) == [now["next"][side][road]]


def play(table, letters):
    for letter in letters:
        table.wait_for("betting")
        table.deal(*HANDS[letter])


def beads(table):
    shown = table.do(ReadRoads)
    assert shown["version"] == table.view["roads_version"]
    return " ".join(f"{bead['round']}{bead['winner'][0].upper()}" for bead in shown["bead"])


def test_roads_leave_out_void_hands_follow_corrections_and_outlast_a_restart(baccarat, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 1)
    table = baccarat()
    play(table, "B")
    table.wait_for("betting")
    table.do(Void, reason="a spilt drink")
    play(table, "PT")
    assert beads(table) == "1B 3P 4T"
    for number, letter, shown in ((2, "T", "1B 2T 3P 4T"), (3, "B", "1B 2T 3B 4T"), (1, None, "2T 3B 4T")):
        version = table.view["roads_version"]
        table.do(Correct, round=number, result=letter and {"cards": HANDS[letter]}, reason="video")
        assert (beads(table), table.view["roads_version"]) == (shown, version + 1)
    table.restart()
    assert beads(table) == "2T 3B 4T"


def test_a_shuffle_clears_them_and_the_old_shoe_stays_out(baccarat):
    table = baccarat()
    table.do(CallCutCard)
    play(table, "B")
    assert beads(table) == "1B"
    table.do(ConfirmShuffle)
    assert beads(table) == ""
    play(table, "P")
    table.do(Correct, round=1, result={"cards": HANDS["T"]}, reason="video")
    assert beads(table) == "2P"


def test_without_a_shoe_they_are_cleared_when_full(baccarat, monkeypatch):
    monkeypatch.setattr(state, "HANDS_ON_ENDLESS_ROADS", 3)
    table = baccarat(shuffle="every_hand")
    play(table, "BPT")
    assert beads(table) == "1B 2P 3T"
    play(table, "B")
    assert beads(table) == "4B"

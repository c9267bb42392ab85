import pytest

from controller.core.commands.money import CashOut
from controller.core.commands.staff import Close, Void
from controller.journal import writer
from tests.support.play import holdings, paid, play, refused


def test_la_partage_halves_a_players_total_once(virtual):
    table = virtual(roulette={"zero_rule": "la_partage"})
    for bet_id in "xyz":
        table.bet("a", "red", 501, id=bet_id)
    table.bet("a", "dozen-1", 500)
    table.spin("0")
    assert table.balance("a") == 100_000 - 2003 + 752
    assert [paid(table, bet_id) for bet_id in "xyz"] == [("half", 251), ("half", 250), ("half", 251)]


@pytest.fixture
def deciding(virtual):
    table = virtual(roulette={"zero_rule": "en_prison"})
    table.bet("a", "red", 600, id="red-1")
    table.bet("a", "red", 401, id="red-2")
    table.bet("a", "17", 100, id="inside")
    table.bet("b", "odd", 500, id="odd")
    table.spin("0")
    assert table.phase == "deciding"
    return table


@pytest.fixture
def imprisoned(deciding):
    deciding.decide("red-2", "prison")
    deciding.wait_for("betting")
    assert holdings(deciding) == (98_899, 0, 1001)
    return deciding


def test_a_player_is_shown_only_their_own_stakes_in_prison_also_from_a_snapshot(imprisoned, monkeypatch):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 0)
    for _ in range(2):
        assert imprisoned.player("a")["prison"] == [{"player": "a", "on": "red", "amount": 1001, "round": 1}]
        assert imprisoned.player("b")["prison"] == []
        imprisoned.restart()


def test_whoever_does_not_choose_takes_half(imprisoned):
    assert paid(imprisoned, "odd") == ("half", 250)
    assert paid(imprisoned, "red-1") == ("in_prison", None)
    with refused("too_late"):
        imprisoned.decide("odd", "prison")


def test_one_choice_for_each_position(deciding):
    with refused("no_such_choice"):
        deciding.decide("inside", "prison")
    with refused("no_such_choice"):
        deciding.decide("odd", "raise")
    deciding.decide("red-1", "half")
    with refused("already_decided"):
        deciding.decide("red-2", "prison")
    deciding.decide("odd", "half")
    assert (deciding.phase, deciding.balance("a")) == ("result", 98_899 + 501)


@pytest.mark.parametrize(
    ("pocket", "balance", "held_stake_outcome"),
    [("1", 99_900, ("freed", 600)), ("2", 98_899, ("forfeited", 0))],
)
def test_prison_lasts_until_another_number(imprisoned, pocket, balance, held_stake_outcome):
    table = imprisoned
    play(table, "0")
    table.spin("1", "short_spin")
    table.do(Void, reason="a test")
    table.restart(roulette={"zero_rule": "lose"})
    table.wait_for("betting")
    play(table, "0")
    assert holdings(table) == (98_899, 0, 1001)
    play(table, pocket)
    assert (holdings(table), paid(table, "red-1")) == ((balance, 0, 0), held_stake_outcome)


def test_a_new_bet_beside_a_prison_stake_has_its_own_choice(imprisoned):
    imprisoned.bet("a", "red", 500, id="new")
    imprisoned.spin("0")
    imprisoned.decide("new", "half")
    assert holdings(imprisoned) == (98_649, 0, 1001)


def test_prison_cannot_be_cashed_out_and_closing_gives_half_back(imprisoned):
    assert imprisoned.do(CashOut, player="a")["in_prison"] == 1001
    imprisoned.do(Close)
    imprisoned.do(Void, reason="closing")
    imprisoned.wait_for("closed")
    assert holdings(imprisoned) == (501, 0, 0)
    assert (paid(imprisoned, "red-1"), paid(imprisoned, "red-2")) == (("half", 300), ("half", 201))


@pytest.mark.parametrize("blow", ["crash", "unplug"])
def test_on_zero_the_result_and_recorded_choices_stand(deciding, blow):
    deciding.decide("red-1", "prison")
    if blow == "crash":
        deciding.restart(roulette={"zero_rule": "lose"})
    else:
        deciding.unplug()
    assert (holdings(deciding), holdings(deciding, "b")) == ((98_899, 0, 1001), (99_750, 0, 0))
    assert len(deciding.events_of("round_settled")) == 1

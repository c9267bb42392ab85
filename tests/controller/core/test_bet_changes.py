import pytest

from controller.core.actors import Actor
from controller.core.commands.money import ChangeBets
from controller.core.commands.staff import NoMoreBets
from controller.core.refusal import Refusal
from simulators.virtual import PLATFORM, make_command


def change(table, withdraw=(), bets=(), **fields):
    slips = [{"id": id, "on": on, "stake": stake} for id, on, stake in bets]
    return table.do(ChangeBets, PLATFORM, player="a", withdraw=list(withdraw), bets=slips, **fields)


@pytest.fixture
def table(virtual):
    table = virtual(limits={"inside_min": 100, "inside_max": 100_000})
    table.bet("a", "17", 99_000, id="big")
    table.bet("a", "17", 1, id="small")
    table.bet("b", "17", 100, id="theirs")
    return table


def test_a_move_spends_what_it_takes_back_and_a_retry_changes_nothing(table):
    for _ in range(2):
        account = change(table, ["big", "small"], [("new", " 20", 100_000)], id="move")["account"]
        assert (account["balance"], account["bets"]) == (0, [{"id": "new", "on": "20", "stake": 100_000}])
    table.restart()
    assert table.balance("a") == 100_000


def test_the_minimum_is_judged_on_what_is_left_in_the_end(table):
    assert change(table, ["big"], [("new", "17", 99)])["account"]["at_stake"] == 100


@pytest.mark.parametrize(
    ("withdraw", "bets", "reason"),
    [
        (["big"], [("new", "20", 100)], "below_minimum"),
        (["small"], [("new", "20", 100), ("more", "21", 901)], "insufficient_funds"),
        (["small"], [("new", "20", 100), ("new", "21", 100)], "id_conflict"),
        (["small"], [("theirs", "20", 100)], "id_conflict"),
        (["small"], [("new", "99", 100)], "unknown_bet"),
        (["small", "theirs"], [], "not_standing"),
        (["small", "never"], [], "not_standing"),
        ([], [], "no_change"),
    ],
)
def test_a_refused_change_leaves_everything_as_it_was(table, withdraw, bets, reason):
    records = len(table.events)
    with pytest.raises(Refusal) as refused:
        change(table, withdraw, bets)
    assert (refused.value.code, len(table.events), table.balance("a")) == (reason, records, 999)


def test_no_change_is_made_after_the_close(table):
    table.do(NoMoreBets)
    with pytest.raises(Refusal, match="Betting is closed"):
        change(table, ["small"])


@pytest.mark.parametrize("foreign", ["player", "withdraw", "bets"])
def test_a_token_changes_only_its_own(foreign):
    by = Actor("a", "player")
    own = {"id": by.id_prefix + "1", "round": 1, "player": "a"}
    others = {"player": "b", "withdraw": ["theirs"], "bets": [{"id": "theirs", "on": "17", "stake": 100}]}
    make_command(ChangeBets, own).check_sender(by)
    with pytest.raises(Refusal):
        make_command(ChangeBets, own | {foreign: others[foreign]}).check_sender(by)

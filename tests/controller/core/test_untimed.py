"""A table on a casino floor, where the croupier sets the pace."""

import pytest

from controller.core.commands.money import Withdraw
from controller.core.commands.staff import Close, NoMoreBets
from controller.games.roulette.commands import CallNoSpin
from controller.journal.verify import verify_journal
from drivers.errors import ConfigError
from simulators.setup import write_config
from simulators.virtual import PLATFORM, VirtualTable

UNTIMED = {"betting_seconds": "untimed"}
LONG = 200  # seconds, which is past every timer of a timed table
HANDS = {
    "red_dog": ({}, "ante", ["7S", "7H", "7D"], 11_000),
    "baccarat": (
        {"baccarat": {"shuffle": "every_hand", "burn": "none"}},
        "player",
        ["9S", "2H", "KD", "3C"],
        1000,
    ),
}


def opened(folder, game="roulette", **sections):
    table = VirtualTable(folder, game, table=UNTIMED, **sections)
    table.buy_in("ann", 10_000)
    table.open()
    return table


def idle(table, seconds):
    seen, phase = len(table.events), table.phase
    table.wait(seconds)
    assert (table.events[seen:], table.phase) == ([], phase)


@pytest.mark.parametrize("seconds", [LONG, pytest.param(3600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("driver", ["sensorhead", "cammegh"])
def test_an_idle_wheel_writes_nothing_and_the_ball_closes_betting(tmp_path, driver, seconds):
    with opened(tmp_path, wheel={"driver": driver}) as table:
        idle(table, seconds)
        assert (table.view["closes_at"], table.view["seconds_left"]) == (None, None)
        assert table.events_of("round_opened")[0]["closes_at"] is None
        table.bet("ann", "17", 100)
        table.spin("17")
        assert table.balance("ann") == 13_500
        table.wait_for("betting")
        idle(table, seconds)
        verify_journal(table.config.journal_path)


def test_nothing_hurries_the_croupier_to_spin(tmp_path):
    with opened(tmp_path) as table:
        table.do(NoMoreBets)
        idle(table, LONG)
        table.do(CallNoSpin)
        idle(table, LONG)
        table.spin("5")
        assert table.view["result"] == {"pocket": "5"}


def test_a_number_that_nobody_confirms_still_calls_the_supervisor(tmp_path):
    with opened(tmp_path, roulette={"dolly": "croupier"}) as table:
        table.spin("5")
        table.wait(61)
        assert table.view["disputed"]


@pytest.mark.parametrize("game", HANDS)
def test_nothing_hurries_a_hand(tmp_path, game):
    sections, on, cards, won = HANDS[game]
    with opened(tmp_path, game, **sections) as table:
        idle(table, 3600)
        table.bet("ann", on, 1000)
        table.do(NoMoreBets)
        for card in cards:
            idle(table, LONG)
            table.deal(card)
        assert table.balance("ann") == 10_000 + won
        verify_journal(table.config.journal_path)


def test_an_idle_table_closes_at_once(tmp_path):
    with opened(tmp_path) as table:
        assert table.do(Close)["phase"] == "closed"
        assert table.events_of("round_void")[0]["reason"] == "table_closed"


def test_a_close_waits_for_a_stake_until_it_is_taken_back(tmp_path):
    with opened(tmp_path) as table:
        table.bet("ann", "17", 100, id="b")
        table.do(Close)
        idle(table, 30)
        table.do(Withdraw, PLATFORM, bet="b")
        table.step()
        assert (table.phase, table.balance("ann")) == ("closed", 10_000)


def test_a_reload_brings_the_timer_back_from_the_next_round(tmp_path):
    with opened(tmp_path) as table:
        table.reload(table={"betting_seconds": 5})
        idle(table, 30)
        table.spin("5")
        table.wait_for("no_more_bets")
        assert table.events_of("bets_closed")[-1]["cause"] == "timer"


def test_the_word_may_be_in_any_case(tmp_path):
    config = write_config(tmp_path, "roulette", {"table": {"betting_seconds": "Untimed"}})
    assert config.table.betting_seconds == "untimed"


@pytest.mark.parametrize("value", ["none", "20", 0, -1, True, 86_401, [1]])
def test_anything_else_is_told_both_choices(tmp_path, value):
    with pytest.raises(ConfigError, match=r'table.betting_seconds: write a number .* or "untimed"'):
        write_config(tmp_path, "roulette", {"table": {"betting_seconds": value}})

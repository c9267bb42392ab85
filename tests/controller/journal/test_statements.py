"""Statements agree however they are asked for, and the work of reading them follows what is asked."""

from collections import Counter
from contextlib import contextmanager

import pytest

from controller.core.commands.money import PlaceBets, Withdraw
from controller.core.commands.staff import Close, Correct, Void
from controller.journal import statements
from controller.journal.reader import reading
from controller.journal.statements import page_of_statements, statement_of, statements_in
from simulators.virtual import PLATFORM
from tests.support.play import play

BANKER_WINS, PLAYER_WINS = ("2S", "4H", "3S", "5H"), ("4H", "2S", "5H", "3S")


def baccarat_round(virtual, cards, bets, players=4):
    """The players take turns to back Banker, with stakes that leave odd units."""
    table = virtual("baccarat", baccarat={"burn": "none", "shuffle": "every_hand"}, limits={"outside_min": 1})
    for player in range(players):
        table.buy_in(f"p{player}", 100_000)
    slips = [
        {"id": f"b{n}", "player": f"p{n % players}", "on": "banker", "stake": 1 + n % 7} for n in range(bets)
    ]
    table.do(PlaceBets, PLATFORM, bets=slips)
    table.do(Withdraw, PLATFORM, bet="b5")
    table.deal(*cards)
    return table


def paged(journal, limit, player=None, between=lambda: None):
    found, after = [], 0
    while after is not None:
        page, after = page_of_statements(journal, journal.round(1), player, after, limit)
        found += page
        between()
    return found


@contextmanager
def counting_steps(table):
    """Counts the steps of SQLite's virtual machine, of which each row that it visits takes a few."""
    steps = Counter()
    with reading(table.config.journal_path) as journal:
        journal.db.set_progress_handler(lambda: bool(steps.update(["all"])), 1)
        yield journal, steps


@pytest.mark.parametrize("next_round_open", [False, True])
def test_every_way_of_asking_gives_the_same_shares_and_they_add_up(virtual, next_round_open):
    table = baccarat_round(virtual, BANKER_WINS, 60)
    if next_round_open:
        table.wait_for("betting")
    with reading(table.config.journal_path) as journal:
        assert journal.newest_round() == 1 + next_round_open
        whole = statements_in(journal, journal.round(1))
        assert paged(journal, 7) == paged(journal, 9, between=statements._page_ends.clear) == whole
        assert paged(journal, 2, "p1") == [bet for bet in whole if bet["player"] == "p1"]
        assert [statement_of(journal, journal.round(1), journal.bet(bet["id"])) for bet in whole] == whole
    paid = Counter()
    for bet in whole:
        paid[bet["player"]] += bet["payout"] if bet["status"] == "won" else 0
    assert paid == table.events_of("round_settled")[0]["payouts"]


def test_a_page_is_right_after_a_correction_since_the_page_before(virtual):
    table = baccarat_round(virtual, PLAYER_WINS, 60)
    journal = table.engine.journal
    _, after = page_of_statements(journal, journal.round(1), None, 0, 30)
    table.do(Correct, round=1, result={"cards": list(BANKER_WINS)}, reason="video")
    past = journal.round(1)
    assert page_of_statements(journal, past, None, after, 30)[0] == statements_in(journal, past)[30:]


def test_a_page_is_right_after_held_stakes_were_halved_since_the_page_before(virtual):
    table = virtual(roulette={"zero_rule": "en_prison"})
    for bet in "xy":
        table.bet("a", "red", 501, id=bet)
    table.spin("0")
    table.decide("x", "prison")
    table.wait_for("betting")
    journal = table.engine.journal
    (first,), after = page_of_statements(journal, journal.round(1), None, 0, 1)
    table.do(Close)
    table.do(Void, reason="closing")
    table.wait_for("closed")
    (second,), _ = page_of_statements(journal, journal.round(1), None, after, 1)
    assert (first["payout"], second["payout"]) == (None, 250)


@pytest.mark.parametrize("read", [lambda j: statements_in(j, j.round(1)), lambda j: paged(j, 50)])
def test_a_rounds_bets_take_linear_work_whoever_wins(virtual, read):
    def work(cards, bets):
        with counting_steps(baccarat_round(virtual, cards, bets)) as (journal, steps):
            assert len(read(journal)) == bets
        return steps.total()

    large = work(BANKER_WINS, 1000)
    assert large == work(PLAYER_WINS, 1000)
    assert large < 5.5 * work(BANKER_WINS, 200)


def test_a_players_bets_are_found_without_visiting_the_others(virtual):
    def work(others):
        table = virtual()
        table.bet("a", "17", 100)
        slips = [{"id": f"b{n}", "player": "b", "on": str(n % 36), "stake": 100} for n in range(others)]
        table.do(PlaceBets, PLATFORM, bets=slips)
        table.bet("a", "18", 100)
        play(table, "17")
        with counting_steps(table) as (journal, steps):
            assert journal.rounds_played_by("a", 1, 2, 10) == [1]
            assert [bet["payout"] for bet in statements_in(journal, journal.round(1), "a")] == [3600, 0]
        return steps.total()

    assert work(500) == work(5)

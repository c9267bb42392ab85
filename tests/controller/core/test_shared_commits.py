"""Single bets share a commit and their look-ups, and are still judged one after another."""

import apsw

from controller.core.commands.money import ChangeBets, PlaceBets, Withdraw
from controller.core.commands.staff import NoMoreBets
from controller.runtime.engine import Request
from simulators.virtual import CROUPIER, PLATFORM, make_command


def single(id, on="red", stake=500, player="a"):
    return Request(
        make_command(
            PlaceBets, {"round": 1, "bets": [{"id": id, "player": player, "on": on, "stake": stake}]}
        ),
        PLATFORM,
    )


def test_one_step_judges_in_order_against_ids_the_balance_and_the_close(virtual):
    table = virtual(limits={"outside_max": 100_000})
    table.bet("a", "17", 100, id="old")
    bets = [single("old"), single("1", stake=60_000), single("1", stake=60_000), single("1")]
    bets += [single("2", "black", 60_000), single("blocked"), single("3"), single("late")]
    close = Request(NoMoreBets(id="close", round=1), CROUPIER)
    table.step(Request(Withdraw(bet="blocked"), PLATFORM), *bets[:-1], close, bets[-1])
    assert [bet.answer["results"][0]["reason"] for bet in bets] == [
        *("id_conflict", None, None, "id_conflict"),
        *("insufficient_funds", "withdrawn", None, "betting_closed"),
    ]
    assert table.balance("a") == 39_400


def test_a_bet_can_be_withdrawn_in_the_step_that_took_it(virtual):
    table = virtual()
    table.step(single("1"), withdrawal := Request(Withdraw(bet="1"), PLATFORM))
    assert (withdrawal.answer["status"], table.balance("a")) == ("withdrawn", 100_000)


def test_fifty_single_bets_take_as_many_statements_as_one(virtual):
    table, counts = virtual(), []
    for count in (1, 50):
        statements = []
        table.engine.journal.db.trace_v2(apsw.SQLITE_TRACE_STMT, statements.append)
        table.step(*(single(f"{count}-{each}") for each in range(count)))
        counts.append(len(statements))
        assert [each["sql"] for each in statements].count("COMMIT") == 1
    assert counts[0] == counts[1]
    assert len(table.events_of("bets_accepted")) == 51


def test_a_change_that_comes_twice_in_one_step_is_made_once(virtual):
    def change(stake):
        bets = [{"id": f"bet-{stake}", "on": "red", "stake": stake}]
        return Request(
            make_command(ChangeBets, {"id": "change", "round": 1, "player": "a", "bets": bets}), PLATFORM
        )

    table = virtual()
    table.step(first := change(500), again := change(500), other := change(600))
    table.step(later := change(500))
    assert first.answer == again.answer == later.answer
    assert (other.answer.code, table.balance("a")) == ("id_conflict", 99_500)

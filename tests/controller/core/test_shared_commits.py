"""Single bets share a commit and their look-ups, and are still judged one after another."""

import json

import apsw
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from controller.adapters.http.body import parse_json
from controller.core.commands.money import ChangeBets, PlaceBets, Withdraw
from controller.core.commands.staff import NoMoreBets
from controller.core.refusal import Refusal
from controller.runtime.engine import Request
from simulators.virtual import CROUPIER, PLATFORM


def single(id, on="red", stake=500, player="a"):
    return Request(
        PlaceBets(round=1, bets=[{"id": id, "player": player, "on": on, "stake": stake}]), PLATFORM
    )


def test_one_step_judges_in_order_against_ids_the_balance_and_the_close(virtual):
    table = virtual(limits={"outside_max": 100_000})
    table.bet("a", "17", 100, id="old")
    bets = [single("old"), single("1", stake=60_000), single("1", stake=60_000), single("1")]
    bets += [single("2", "black", 60_000), single("blocked"), single("3"), single("late")]
    close = Request(NoMoreBets(id="close", round=1), CROUPIER)
    table.step(Request(Withdraw(bet="blocked"), PLATFORM), *bets[:-1], close, bets[-1])
    assert [bet.answer.result()["results"][0]["reason"] for bet in bets] == [
        *("id_conflict", None, None, "id_conflict"),
        *("insufficient_funds", "withdrawn", None, "betting_closed"),
    ]
    assert table.balance("a") == 39_400


def test_a_bet_can_be_withdrawn_in_the_step_that_took_it(virtual):
    table = virtual()
    table.step(single("1"), withdrawal := Request(Withdraw(bet="1"), PLATFORM))
    assert (withdrawal.answer.result()["status"], table.balance("a")) == ("withdrawn", 100_000)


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
        return Request(ChangeBets(id="change", round=1, player="a", bets=bets), PLATFORM)

    table = virtual()
    table.step(first := change(500), again := change(500), other := change(600))
    table.step(later := change(500))
    assert first.answer.result() == again.answer.result() == later.answer.result()
    assert (other.answer.exception().code, table.balance("a")) == ("id_conflict", 99_500)


names = st.sampled_from(["a", "", "é", "x" * 128, "x" * 129, "a\n", "\x7f", "\x85", 'a"', 5, None])
numbers = st.sampled_from([0, 1, -1, 2**53 - 1, 2**53, 2**70, 1.0, True, "1"])
slip = {"id": "1", "player": "a", "on": "17", "stake": 1}
changes = st.dictionaries(st.sampled_from([*slip, "extra"]), names | numbers, max_size=1)
damage = st.sampled_from([("", ""), ('"on"', '"id":"2","on"'), ('"bets"', '"round":2,"bets"'), ("}]", "}")])


@given(st.just(1) | numbers, st.lists(changes, max_size=2), damage, st.booleans())
def test_the_short_cut_takes_nothing_that_the_full_checks_refuse(number, changed, damage, ascii):
    body = {"round": number, "bets": [slip | each for each in changed]}
    raw = json.dumps(body, ensure_ascii=ascii).replace(*damage).encode()
    try:
        checked = PlaceBets.model_validate(parse_json(raw))
    except (Refusal, ValidationError):
        checked = None
    assert PlaceBets.from_plain_json(raw) in (None, checked)


@pytest.mark.parametrize(("count", "taken"), [(0, True), (1000, True), (1001, False)])
def test_plain_bets_take_the_short_cut(count, taken):
    raw = json.dumps({"round": 1, "bets": [slip] * count}).encode()
    assert (PlaceBets.from_plain_json(raw) is not None) == taken

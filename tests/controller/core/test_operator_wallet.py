"""A table that holds no balances."""

import pytest

from controller.core import events
from controller.core.actors import Actor
from controller.core.commands.money import BuyIn, CashOut, Decide, PlayerRequest, Withdraw
from controller.core.commands.staff import Correct
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from drivers.errors import ConfigError
from simulators.live import LiveTable
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.play import play, refused

OPERATOR = {"wallet": "operator"}
ANN = Actor("ann", "player")


def ledger_of(table):
    balances = verify_journal(table.config.journal_path).state.ledger.balances
    return {account: sum(owners.values()) for account, owners in balances.items() if any(owners.values())}


def test_it_judges_limits_alone_and_its_ledger_sums_to_zero(tmp_path):
    with VirtualTable(tmp_path, table=OPERATOR) as table:
        table.open()
        assert table.bet("ann", "17", 10_001)["reason"] == "above_maximum"
        assert table.bet("ann", "17", 100)["status"] == "accepted"
        assert ledger_of(table) == {"staked": 100, "cage": -100}
        play(table, "17")
        assert ledger_of(table) == {"house": -3500, "cage": 3500}
        (change,) = table.do(Correct, round=1, result={"pocket": "1"}, reason="video")["changes"]
        assert (change["change"], change["balance"]) == (-3600, 0)  # the table cannot know of a debt
        assert ledger_of(table) == {"house": 100, "cage": -100}
        assert table.balance("ann") == 0


def test_no_money_is_bought_in_or_cashed_out_and_verify_would_see_it(tmp_path):
    with VirtualTable(tmp_path, table=OPERATOR) as table:
        for kind, more in ((BuyIn, {"amount": 5}), (CashOut, {}), (PlayerRequest, {"request": "buy_in"})):
            with refused("operator_wallet"):
                table.do(kind, PLATFORM, player="ann", **more)
        table.engine.table.emit(events.BoughtIn(player="ann", amount=5, by="a forger"))
        table.step()
        with pytest.raises(BadRecord, match="holds none"):
            ledger_of(table)


def test_a_player_may_call_but_only_a_platform_may_raise(tmp_path):
    with VirtualTable(tmp_path, "red_dog", table=OPERATOR) as table:
        table.open()
        table.bet("ann", "ante", 500, id="x")
        table.bet("bob", "ante", 500, id="y")
        table.deal("2S", "KH")
        with refused("use_the_bridge"):
            table.do(Decide, ANN, bet="x", choice="raise")
        table.do(Decide, ANN, bet="x", choice="call")
        assert table.decide("y", "raise")["cost"] == 500
        assert ledger_of(table) == {"staked": 1500, "cage": -1500}


@pytest.mark.parametrize(("first", "then"), [("table", "operator"), ("operator", "table")])
def test_the_wallet_is_fixed_for_a_journals_life(tmp_path, first, then):
    with (
        VirtualTable(tmp_path, table={"wallet": first}) as table,
        pytest.raises(ConfigError, match=f"table.wallet: .* begun with '{first}'"),
    ):
        table.restart(table={"wallet": then})


def test_only_blocking_an_id_never_withdraws_its_bet(tmp_path):
    with VirtualTable(tmp_path, table=OPERATOR) as table:
        table.open()
        table.bet("ann", "17", 100, id="here")
        with refused("already_placed"):
            table.do(Withdraw, PLATFORM, bet="here", only_block=True)
        assert table.do(Withdraw, PLATFORM, bet="late", only_block=True)["status"] == "blocked"
        assert table.bet("ann", "17", 100, id="late")["reason"] == "withdrawn"
        assert ledger_of(table) == {"staked": 100, "cage": -100}


def test_no_route_lets_a_players_token_stake(tmp_path):
    with LiveTable(tmp_path, "red_dog", table=OPERATOR | {"betting_seconds": 3600}) as table:
        table.open()
        issued = table.post("platform", "/v1/player-tokens", player="ann")
        token, own = issued["token"], issued["id_prefix"]
        assert table.bet("ann", "ante", 500, id=f"{own}paid")["status"] == "accepted"
        slip = {"id": f"{own}free", "on": "ante", "stake": 500}
        change = {"id": f"{own}change", "round": 1, "player": "ann", "withdraw": [f"{own}paid"]}
        for route, body in (
            ("bets", {"round": 1, "bets": [slip | {"player": "ann"}]}),
            ("bets", {"round": 1, "bets": [slip | {"player": "ann", "on": "é"}]}),  # the slower decoder
            ("bet-changes", change | {"bets": [slip]}),
        ):
            reply = table.request(token, "POST", f"/v1/{route}", json=body)
            assert (reply.status_code, reply.json()["error"]) == (403, "use_the_bridge")
        table.post(token, "/v1/bet-changes", **change)
        assert [each["amount"] for each in table.get("/v1/transfers", "platform")["transfers"]] == [-500, 500]
        for who in (token, "viewer", "croupier"):
            assert table.request(who, "GET", "/v1/transfers").status_code == 403

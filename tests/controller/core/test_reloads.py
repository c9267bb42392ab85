"""Changes of rules and users at a table that keeps running."""

import apsw
import pytest

from controller.core.commands.staff import Close, SignIn, Void
from controller.games.cards.commands import ConfirmShuffle
from controller.journal.verify import verify_journal
from drivers.errors import ConfigError
from simulators.virtual import CROUPIER, VirtualTable

PACE = {"betting_seconds": 600, "result_seconds": 0}


def user(name, role="croupier", token="a"):
    return {"name": name, "role": role, "token_sha256": (name.encode().hex() + token * 64)[:64]}


def names(users):
    return [(each["name"], each["role"]) for each in users]


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path, table=PACE, users=[user("croupier-1"), user("pit-1", "supervisor")]) as table:
        table.buy_in("ann", 100_000)
        table.open()
        yield table
        verify_journal(table.config.journal_path)


def test_a_round_is_played_out_by_its_own_rules_and_the_next_by_the_new(table):
    table.bet("ann", "red", 1000)
    table.reload("maria", "a busy night", limits={"outside_min": 2000}, roulette={"zero_rule": "la_partage"})
    assert table.bet("ann", "odd", 1000)["status"] == "accepted"
    assert table.view["limits"]["outside_min"] == 500
    table.spin("0")
    assert table.balance("ann") == 98_000
    table.wait_for("betting")
    assert table.bet("ann", "red", 1000)["status"] == "refused"
    table.bet("ann", "red", 2000)
    table.spin("0")
    assert table.balance("ann") == 97_000
    (event,) = table.events_of("configured")
    assert (event["round"], event["cause"], event["by"]) == (1, "reload", "maria")
    assert event["changes"] == [
        {"key": "limits.outside_min", "before": 500, "after": 2000},
        {"key": "roulette.zero_rule", "before": "lose", "after": "la_partage"},
    ]


def test_a_closed_table_takes_rules_at_once_and_the_same_file_journals_nothing(table):
    table.do(Close)
    table.do(Void, reason="closing")
    table.wait_for("closed")
    table.reload(table={"betting_seconds": 30})
    assert table.view["rules"]["betting_seconds"] == 30
    seen = len(table.events)
    table.reload()
    table.restart()
    assert table.events[seen:] == []


def test_a_change_that_is_taken_back_within_the_round_never_happens(table):
    table.reload(limits={"inside_max": 200})
    table.reload(limits={"inside_max": 10_000})
    table.spin("1")
    table.wait_for("betting")
    assert table.events_of("configured") == []


def test_waiting_rules_keep_their_reason_through_a_change_of_users(table):
    table.reload("maria", "a busy night", limits={"inside_max": 200})
    table.reload("hr", "left", users=[])
    table.spin("1")
    table.wait_for("betting")
    assert table.events_of("configured")[0]["reason"] == "a busy night"
    assert table.events_of("users_changed")[-1]["reason"] == "left"


def test_users_are_journalled_at_once_and_so_is_what_changed_while_stopped(table):
    table.reload(users=[user("croupier-1", token="b"), user("pit-1", "viewer"), user("new")])
    table.restart(users=[user("new")])
    first, reloaded, restarted = table.events_of("users_changed")
    assert (first["cause"], len(first["added"]), first["removed"]) == ("start", 2, [])
    assert names(reloaded["removed"]) == [("croupier-1", "croupier"), ("pit-1", "supervisor")]
    assert names(reloaded["added"]) == [("croupier-1", "croupier"), ("pit-1", "viewer"), ("new", "croupier")]
    assert (restarted["cause"], restarted["added"], len(restarted["removed"])) == ("start", [], 2)
    assert "aaaaaaaa" not in str(table.events)


def test_a_removed_croupier_is_off_duty_and_one_with_a_new_token_is_not(table):
    table.do(SignIn, CROUPIER)
    table.reload(users=[user("croupier-1", token="b")])
    assert table.view["croupier"] == "croupier-1"
    table.reload(users=[])
    assert table.view["croupier"] is None


def test_a_reload_outlives_a_journal_that_cannot_be_written(table, monkeypatch):
    def fail():
        raise apsw.IOError("disk I/O error")

    with monkeypatch.context() as broken:
        broken.setattr(table.engine.journal, "commit", fail)
        table.reload(users=[])
        table.reload(limits={"inside_max": 200})
        table.wait(3)
    table.wait(3)
    assert table.view["limits"]["inside_max"] == 200
    assert [len(event["removed"]) for event in table.events_of("users_changed")] == [0, 2]


def test_a_stake_in_prison_is_judged_after_the_rule_has_gone(table):
    table.reload(roulette={"zero_rule": "en_prison"})
    table.spin("1")
    table.wait_for("betting")
    table.bet("ann", "red", 1000, id="b")
    table.spin("0")
    table.reload(roulette={"zero_rule": "lose"})
    table.decide("b", "prison")
    table.wait_for("betting")
    assert (table.view["rules"]["zero_rule"], table.player("ann")["in_prison"]) == ("lose", 1000)
    table.spin("1")
    assert table.balance("ann") == 100_000


def test_keys_that_need_a_restart_are_named_and_left(table):
    left = table.reload(
        table={"id": "other", "min_free_mb": 5, "result_seconds": 2},
        roulette={"wheel": "double_zero", "min_rotations": 4},
        wheel={"offsets": {"Z1": 2.0}},
        api={"listen": "127.0.0.1:1234"},
    )
    assert set(left) == {"table.id", "table.min_free_mb", "roulette.wheel", "wheel.offsets.Z1", "api.listen"}
    table.spin("1")
    table.wait_for("betting")
    rules = table.view["rules"]
    assert (rules["wheel"], rules["min_rotations"], rules["result_seconds"]) == ("single_zero", 4, 2)


def test_limits_in_another_currency_are_not_taken_for_this_one(table):
    left = table.reload(table={"currency": "JPY"}, limits={"inside_max": 1_500_000}, users=[])
    assert left == ["table.currency", "limits.inside_max"]
    assert table.engine.table.pending_rules is None
    assert table.engine.table.state.users == []


def test_rules_for_another_device_are_refused(tmp_path):
    with VirtualTable(tmp_path, wheel={"driver": "cammegh"}) as table, pytest.raises(ConfigError) as refused:
        table.reload(wheel={"driver": "sensorhead"}, roulette={"min_rotations": 5})
    assert "roulette.min_rotations" in str(refused.value)


def test_another_number_of_decks_calls_for_a_shuffle(tmp_path):
    with VirtualTable(tmp_path, "baccarat", table=PACE, baccarat={"burn": "none"}) as table:
        table.open()
        table.do(ConfirmShuffle)
        table.wait_for("betting")
        table.deal("9S", "2H")
        table.reload(baccarat={"decks": 6})
        table.deal("KD", "3C")
        table.wait(2)
        assert table.view["result"]["winner"] == "player"
        assert table.view["waiting_for"]["code"] == "shuffle"

"""Under default settings no pocket is paid, or thrown away, on one word."""

import json

import pytest

from controller.core.commands.staff import Void
from controller.core.round.audit import AuditError
from controller.games.roulette import events
from controller.games.roulette.audit import audit
from controller.games.roulette.commands import CallNoSpin, PlaceDolly
from controller.games.roulette.game import ROULETTE
from simulators.virtual import CROUPIER
from simulators.wheels.hands import Hand
from tests.support.play import holdings, refused


@pytest.fixture
def table(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    return table


def wait_until(table, key):
    for _ in range(400):
        if table.view[key]:
            return
        table.wait(0.25)
    raise AssertionError(f"{key} never came: {table.view}")


def come_to_rest(table, pocket="17", hand=None, then=0.0):
    spin = table.wheel.spin(pocket, hand=hand)
    table.wait(spin.rests_at + then - table.wheel.now)


@pytest.mark.parametrize(
    ("sections", "dolly"),
    [
        ({}, "croupier"),
        ({"wheel": {"driver": "cammegh"}}, "croupier"),
        ({"wheel": {"driver": "cammegh", "launch": True}}, "auto"),
        ({"wheel": {"driver": "cammegh", "launch": True}, "roulette": {"dolly": "witness"}}, "witness"),
    ],
)
def test_only_a_wheel_that_launches_its_own_ball_decides_alone_by_default(virtual, sections, dolly):
    rules = virtual(**sections).view["rules"]
    assert (rules["dolly"], rules["unread"]) == (dolly, "supervisor")


def test_a_launcher_that_waits_for_a_restart_does_not_take_the_croupier_away(virtual):
    table = virtual(wheel={"driver": "cammegh"})
    table.reload(wheel={"launch": True})
    table.wait_for("betting")
    table.do(Void, reason="to take up new rules")
    table.wait_for("betting")
    assert table.view["rules"]["dolly"] == "croupier"


def test_stored_rules_keep_the_defaults_of_their_day(table):
    settings = ROULETTE.read_rules(table.config.stored_rules | {"roulette": {}}).settings
    assert (settings.dolly, settings.unread) == ("auto", "no_spin")


def test_nothing_holds_the_sensors_number_before_the_croupier_has_spoken(table):
    seen = len(table.events)
    come_to_rest(table, "29", then=40)
    assert (table.phase, table.view["awaits_dolly"]) == ("confirming", True)
    told = json.dumps([table.view, table.events[seen:]])
    assert '"29"' not in told
    assert "evidence" not in told


def test_a_likely_pocket_is_enough_with_the_croupiers_word(table):
    come_to_rest(table)
    assert table.do(PlaceDolly, CROUPIER, pocket="17")["status"] == "waiting"
    with refused("already_placed"):
        table.do(PlaceDolly, CROUPIER, pocket="5")
    table.wait_for("result")
    assert (table.events_of("pocket_read")[0]["early"], table.balance("a")) == (True, 103_500)
    assert table.events_of("result")[0]["by"] == "croupier-1"


@pytest.mark.parametrize("after_rest", [0.1, 0.5, 1.0])
def test_a_ball_that_is_moved_at_once_is_not_paid_in_its_second_pocket(table, after_rest):
    come_to_rest(table, hand=Hand("move_ball", after_rest, pocket="5"), then=2)
    table.do(PlaceDolly, CROUPIER, pocket="17")
    table.wait(40)
    assert table.view["disputed"] or table.balance("a") == 103_500
    assert all(result["result"] == {"pocket": "17"} for result in table.events_of("result"))


def test_a_grabbed_rotor_never_has_the_ball_spun_again(table):
    come_to_rest(table, hand=Hand("stop_and_push", 0.1), then=40)
    assert (table.phase, table.view["no_spins"]) == ("confirming", 0)


def test_a_head_that_is_out_by_a_pocket_pays_nothing_wrong_and_asks_to_be_calibrated(virtual):
    table = virtual(table={"resume": "auto"})
    table.wheel.misalign(1)
    for _ in range(3):
        table.wait_for("betting")
        table.bet("a", "17", 100)
        table.spin("17")
        assert (table.view["reading"], table.view["witnessed"], table.view["result"]) == ("34", "17", None)
        table.do(PlaceDolly, pocket="17", reason="seen in the pocket")
    table.wait(30)
    fault = table.view["fault"]
    assert (fault["code"], table.balance("a")) == ("misaligned", 110_500)
    assert "1 pocket anticlockwise" in fault["message"]
    assert "calibrate" in fault["remedy"]
    table.wheel.misalign(0)
    table.resume()
    table.spin("17")
    table.wait_for("betting")


def test_slips_of_the_thumb_do_not_blame_the_head(table):
    for _ in range(4):
        come_to_rest(table, then=15)
        assert table.do(PlaceDolly, CROUPIER, pocket="34")["status"] == "disputed"
        table.do(PlaceDolly, pocket="17")
        table.wait_for("betting")
    assert table.events_of("fault") == []


@pytest.mark.parametrize("moment", ["dropped", "awaits_dolly", "dolly_seconds_left"])
@pytest.mark.parametrize("dolly", ["croupier", "auto", "witness"])
def test_a_no_spin_after_the_ball_has_left_the_track_only_calls_a_supervisor(virtual, moment, dolly):
    table = virtual(roulette={"dolly": dolly})
    table.bet("a", "17", 100)
    table.wheel.spin("17")
    wait_until(table, moment if dolly == "croupier" else "dropped")
    assert table.do(CallNoSpin, CROUPIER)["status"] == "disputed"
    with refused("needs_supervisor"):
        table.do(CallNoSpin, CROUPIER)
    table.wait(200)
    view = table.view
    assert (view["dispute_cause"], view["reading"], view["no_spins"]) == ("no_spin_called", "17", 0)
    with refused("needs_reason"):
        table.do(CallNoSpin)
    table.do(PlaceDolly, pocket="17")
    assert table.balance("a") == 103_500


def test_a_supervisor_may_uphold_a_late_no_spin(table):
    come_to_rest(table, then=15)
    table.do(CallNoSpin, CROUPIER)
    with refused("stale_spin"):
        table.do(CallNoSpin, reason="sent before the dispute", disputed=False)
    assert table.do(CallNoSpin, reason="a chip lay in the wheel")["status"] == "no_spin"
    table.spin("5")
    assert (table.view["result"], table.balance("a")) == ({"pocket": "5"}, 99_900)


def test_a_supervisor_waits_for_the_sensors_to_prove_the_spin(table):
    table.wheel.spin("17")
    table.wait_for("spinning")
    table.do(PlaceDolly, CROUPIER, pocket="17")
    table.do(CallNoSpin, CROUPIER)
    with refused("still_reading"):
        table.do(PlaceDolly, pocket="17", reason="in a hurry")


def test_a_void_records_the_number_that_it_throws_away(table):
    come_to_rest(table, then=15)
    table.do(Void, reason="fire alarm")
    assert [event["pocket"] for event in table.events_of("pocket_read")] == ["17"]
    assert holdings(table) == (100_000, 0, 0)


def test_the_audit_objects_to_what_one_word_decided(table):
    come_to_rest(table, then=15)
    state = table.engine.table.state
    with pytest.raises(AuditError, match="left the track"):
        audit(state, events.NoSpinCalled(reason="croupier", rotations=None, by="croupier-1"))
    with pytest.raises(AuditError, match="dolly setting"):
        audit(state, events.SpinResult(result={"pocket": "17"}, rotations=9, rotations_source="counted"))

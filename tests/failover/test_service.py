"""What people see of the replica, on real services and one real nats-server."""

import contextlib
import json
import threading

import pytest
from playwright.sync_api import expect

from simulators.live import new_id, wait_until
from tests.support.network.machines import Machine
from tests.support.network.nats import Server, journalled, needs_nats, stored
from tests.support.screens.browser import Screens, chromium, confirm, headline
from tests.support.system.commands import tableside

pytestmark = [needs_nats, pytest.mark.slow, pytest.mark.timeout(600)]

TABLE = {"betting_seconds": 3600, "result_seconds": 0}
AUTO_DOLLY = {"dolly": "auto"}  # while the replica is away, a croupier's dolly is refused like any command


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "nats") as running:
        yield running


@pytest.fixture
def machine(tmp_path, server):
    with contextlib.ExitStack() as stack:

        def make(name, **options):
            return stack.enter_context(Machine(tmp_path / name, [server.url], table=TABLE, **options))

        yield make


def with_a_bet(table):
    table.run().open()
    table.buy_in("a", 1000)
    table.wait_for("betting")
    assert table.bet("a", "17", 100, id="bet-1")["status"] == "accepted"
    return table


def buy_in(table, id):
    return table.request("platform", "POST", "/v1/buy-ins", json={"id": id, "player": "b", "amount": 7})


def types(table):
    return [event["type"] for event in journalled(table.config)]


def metric(table, name):
    lines = table.http.get(f"{table.metrics_url}/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"tableside_{name} "))


def listen(table, heard):
    def run():
        with contextlib.suppress(Exception), table.events("platform", after=0, table=True) as events:
            for event in events:
                heard.append(event)

    threading.Thread(target=run, daemon=True).start()
    wait_until(lambda: heard, "the stream")


def test_while_the_broker_is_away_a_spin_is_recorded_and_nothing_is_told(machine):
    table, heard = with_a_bet(machine("old", roulette=AUTO_DOLLY)), []
    listen(table, heard)
    table.cables.cut()
    assert buy_in(table, "unknown-fate").json()["error"] == "replica_away"
    table.spin("17")
    wait_until(lambda: "round_settled" in types(table), "the spin to be recorded")

    assert (table.fault(), table.view["recent"]) == ("replica_away", [])
    assert buy_in(table, "refused").status_code == 503
    for path in ("rounds", "rounds/1", "rounds/1/bets", "bets/bet-1", "transfers", "log", "players/a"):
        assert table.request("supervisor", "GET", f"/v1/{path}").status_code == 503, path
    assert not any(each.get("result") for each in heard)
    assert (types(table).count("round_opened"), types(table).count("bought_in")) == (1, 2)
    assert metric(table, "replica_lag_records") >= 3

    table.kill()
    table.start()  # nor does a restart tell what the last run held back
    assert (table.fault(), table.view["recent"]) == ("replica_away", [])
    assert table.request("platform", "GET", "/v1/events?after=0").status_code == 503

    table.cables.mend()
    assert table.wait_for("betting", 2)["recent"][0]["pocket"] == "17"
    assert buy_in(table, "unknown-fate").json()["balance"] == 7
    assert table.balance("a") == 4500


def test_a_supervisor_may_play_on_until_the_replica_is_back(machine):
    table = with_a_bet(machine("old", roulette=AUTO_DOLLY))
    play_on = {"id": new_id(), "reason": "The switch is being replaced"}
    assert table.request("supervisor", "POST", "/v1/table/play-on", json=play_on).status_code == 409
    table.cables.cut()
    table.spin("17")
    table.wait_for_fault("replica_away")
    assert table.request("croupier", "POST", "/v1/table/play-on", json=play_on).status_code == 403
    table.post("supervisor", "/v1/table/play-on", **play_on)
    assert table.wait_for("betting", 2)["recent"][0]["pocket"] == "17"
    table.kill()
    table.start()
    assert buy_in(table, "meanwhile").is_success
    assert metric(table, "replica_played_on") == 1
    assert table.get("/v1/log?kind=fault")["entries"][0]["event"]["reason"] == play_on["reason"]

    table.cables.mend()
    wait_until(lambda: "replica_rejoined" in types(table), "the replica to rejoin")
    assert metric(table, "replica_played_on") == 0
    table.cables.cut()
    assert buy_in(table, "afterwards").status_code == 503


def test_the_screens_say_why_and_the_pit_can_play_on(machine):
    table = with_a_bet(machine("old"))
    with chromium() as browser:
        screens = Screens(browser, table)
        pit, croupier, terminal = screens.open("pit"), screens.open("croupier"), screens.seat("a")
        table.cables.cut()
        for page in (pit, croupier, terminal):
            expect(page.locator(".headline")).to_contain_text("replica", timeout=30_000)
        confirm(pit, "Play on", "The network is down")
        expect(headline(terminal)).to_have_text("Place your bets", timeout=30_000)
        assert screens.mishaps == []
    assert types(table)[-1] == "played_on"


def test_in_async_the_table_never_waits_and_the_floor_follows_the_new_machine(machine, server):
    old, new = with_a_bet(machine("old", replica="async")), machine("new", replica="async")
    wait_until(lambda: not metric(old, "replica_lag_records"), "the replica")
    old.cables.cut()
    assert buy_in(old, "lost").is_success
    assert metric(old, "replica_lag_records") == 1
    old.kill()
    old.cables.destroy()
    assert "WARNING: the old machine did not wait" in new.take_over()
    new.run()
    assert (new.fault(), new.balance("a"), new.balance("b")) == ("restart", 1000, 0)
    wait_until(lambda: stored([server.url]) == journalled(new.config), "the floor")


def test_a_warm_spare_is_seen_by_doctor_and_floor_and_hands_its_folder_over(machine):
    old, new = with_a_bet(machine("old")), machine("new")

    def spare_seen():
        return json.loads(tableside("floor", "--json", "-c", old.config_path).stdout)["replica"]["spare"]

    def doctor():
        old.begin("doctor").wait()
        return old.said("doctor")

    assert "no spare" in doctor()
    assert "no spare" in tableside("floor", "-c", old.config_path).stdout
    spare = new.stand_by()
    wait_until(lambda: metric(old, "spare_ready"), "the spare's heartbeat")
    wait_until(lambda: spare_seen() == "ready", "the floor")
    assert "has caught up" in doctor()
    new.begin("doctor").wait()
    assert "this machine stands by" in new.said("doctor")

    assert "which is now shut out" in new.take_over("--reason", "A drill")
    assert spare.wait() == 0
    old.wait_for_fault("taken_over")
    assert buy_in(old, "late").json()["error"] == "taken_over"
    assert old.request("platform", "GET", "/v1/transfers").json()["error"] == "taken_over"
    assert old.terminate() == 0
    before = types(old)
    old.cables.cut()
    old.start()
    assert (old.fault(), types(old)) == ("taken_over", before)

    assert new.run().get("/v1/log?kind=fault")["entries"][-1]["event"]["reason"] == "A drill"
    assert new.bet("a", "17", 100, id="bet-2")["status"] == "refused"
    assert old.terminate() == 0
    assert old.begin("spare").wait() == 78
    old.state_dir.rename(old.state_dir.with_name("kept"))
    old.cables.mend()
    spare = old.stand_by()
    wait_until(lambda: metric(new, "spare_ready"), "the old machine to be the spare")
    spare.kill()
    spare.wait()
    assert old.begin("run").wait() == 78
    assert "run `tableside takeover` first" in old.said("run")

"""The tests on a journal: corrections, drop zones, croupiers and the checkpoint."""

import json
import random
from contextlib import closing, contextmanager

import pytest
from msgspec.structs import replace
from prometheus_client import CollectorRegistry

from controller.adapters.wheel_health import WheelMonitor, read_more
from controller.cli.data.bias import bias
from controller.core.commands.staff import Correct, SignIn
from controller.core.events import CroupierChanged, RoundOpened, RoundSettled
from controller.games.roulette.bias import checkpoint
from controller.games.roulette.bias.health import WheelHealth
from controller.games.roulette.bias.history import FOLLOWED, WheelHistory, last_pass
from controller.games.roulette.bias.report import RECENT_ROUNDS, report
from controller.games.roulette.commands import PlaceDolly
from controller.games.roulette.events import NoSpinCalled, SpinResult
from controller.games.roulette.wheels import POCKETS
from controller.journal.feed import Feed
from controller.journal.reader import reading
from controller.journal.writer import Journal
from drivers.errors import UserError
from simulators.live import wait_until
from simulators.setup import write_config
from simulators.virtual import CROUPIER, VirtualTable


def from_command(folder, capsys, **options):
    bias(config=folder / "table.toml", as_json=True, **options)
    return json.loads(capsys.readouterr().out)


def counts(found):
    return {each["pocket"]: each["count"] for each in found["pockets"] if each["count"]}


class Port:
    """The part of a table's port that the monitor uses, on a journal that a test adds to."""

    def __init__(self, path):
        with reading(path) as journal:
            self.feed = Feed(path, journal.head()[0])
        self.follow = self.feed.follow

    def watch(self, wake):
        self.wake = wake


def catch_up(history, path):
    tail = Port(path).follow(history.seq, FOLLOWED)
    while read_more(history, tail):
        pass
    return report(history.health, "round")


def play(table, *pockets):
    for pocket in pockets:
        table.wait_for("betting")
        table.spin(pocket)


@pytest.fixture
def config(tmp_path):
    with VirtualTable(tmp_path) as table:
        return table.config


def add_rounds(config, pockets, croupier="ann", no_spin=None, stations="012"):
    """Only the records that the tests read, which is far quicker than playing."""
    evidence = {"driver": "sensorhead", "pulses": " ".join(f"R{each}@1" for each in stations)}
    with closing(Journal(config.journal_path)) as journal:
        (last,) = journal.db.execute("SELECT count(*) FROM rounds").fetchone()
        for number, pocket in enumerate(pockets, last + 1):
            result, spin = {"pocket": pocket}, {"rotations": 9, "evidence": evidence}
            unpaid = {"staked": 0, "paid": 0, "payouts": {}, "held": [], "freed": [], "forfeited": []}
            for event in (
                CroupierChanged(by=croupier, previous=None),
                RoundOpened(croupier=croupier, closes_at=None),
                *([NoSpinCalled(reason=no_spin, **spin)] if no_spin else []),
                SpinResult(result=result, rotations_source="counted", **spin),
                RoundSettled(result=result, **unpaid),
            ):
                journal.append(replace(event, round=number))
        return journal.commit()


def fair(count, seed=0):
    return random.Random(seed).choices(POCKETS["single_zero"], k=count)


def test_corrections_change_what_has_been_counted(tmp_path, capsys):
    with VirtualTable(tmp_path) as table:
        table.open()
        table.do(SignIn, CROUPIER)
        table.wait_for("betting")
        table.spin(mishap="short_spin")
        table.spin("17")
        play(table, "5", "5")
        history, path = WheelHistory(WheelHealth("single_zero")), table.config.journal_path
        assert counts(catch_up(history, path)) == {"17": 1, "5": 2}
        table.do(Correct, round=1, result={"pocket": "20"}, reason="video")
        table.do(Correct, round=2, result=None, reason="video")
        assert counts(catch_up(history, path)) == {"20": 1, "5": 1}
        found = from_command(tmp_path, capsys)
        assert counts(found) == {"20": 1, "5": 1}
        assert found["croupiers"] == [{"croupier": "croupier-1", "throws": 4, "no_spins": 1}]
        assert counts(from_command(tmp_path, capsys, from_round=3)) == {"5": 1}


@pytest.mark.parametrize("dolly", ["auto", "croupier"])
def test_the_drop_zone_is_the_last_station_on_the_wire(tmp_path, capsys, dolly):
    with VirtualTable(tmp_path, roulette={"dolly": dolly}) as table:
        wire, feed = bytearray(), table.feed
        table.feed = lambda reads: (wire.extend(b"".join(reads)), feed(reads))
        table.open()
        expected = {"clockwise": [0, 0, 0], "anticlockwise": [0, 0, 0]}
        for _ in range(4):
            play(table, "8")
            if dolly == "croupier":
                table.do(PlaceDolly, CROUPIER, pocket="8")
            before, last = (int(part[:1]) for part in wire.split(b",R,")[-2:])
            expected["clockwise" if (last - before) % 3 == 1 else "anticlockwise"][last] += 1
        found = from_command(tmp_path, capsys)
        assert found["drop_zones"] == expected
        assert found["croupiers"][0]["throws"] == found["spins"] == 4


def test_a_stray_pulse_is_not_the_drop():
    assert last_pass("R0@1 Z1@2 R1@3 R2@4 R2@5 P0@6 R1@9") == (2, True)
    assert last_pass("R0@1 R1@2") is None


def test_another_kind_of_wheel_starts_afresh(tmp_path, capsys):
    with VirtualTable(tmp_path) as table:
        table.open()
        play(table, "17")
        table.restart(roulette={"wheel": "double_zero"})
        found = from_command(tmp_path, capsys)
        assert (found["wheel"], found["spins"], len(found["pockets"])) == ("double_zero", 0, 38)


def test_a_wheel_out_of_level_raises_the_drop_zone_alarm(tmp_path, config, capsys):
    for seed, stations in enumerate(["012", "120", "201"] * 10):
        add_rounds(config, fair(2, seed), stations=stations)
    assert not from_command(tmp_path, capsys)["alarm"]
    add_rounds(config, fair(70, seed=99), stations="120")
    assert [alarm["test"] for alarm in from_command(tmp_path, capsys)["alarms"]] == ["drop_zone"]


def test_only_the_croupier_with_many_no_spins_is_named(tmp_path, config, capsys):
    add_rounds(config, fair(30, 1), "ann", "unreadable", stations="")
    add_rounds(config, fair(30, 2), "bob", "too_few_rotations", stations="")
    (alarm,) = from_command(tmp_path, capsys)["alarms"]
    assert "Croupier bob has too many no spins: 30 in 60 throws" in alarm["message"]
    add_rounds(config, fair(RECENT_ROUNDS, 3), "ann", stations="")
    assert not from_command(tmp_path, capsys)["alarm"]


@contextmanager
def watching(config):
    monitor = WheelMonitor(config, port := Port(config.journal_path))
    monitor.add = lambda records: (port.feed.publish(records), port.wake())
    monitor.start()
    try:
        wait_until(lambda: not monitor.latest()["catching_up"], "the tests to catch up")
        yield monitor
    finally:
        monitor.stop()


def test_the_service_raises_and_logs_an_alarm_and_a_feed_fault(config, caplog):
    with watching(config) as monitor:
        registry = CollectorRegistry()
        registry.register(monitor)
        pockets = [each for pocket in fair(40) for each in (pocket, "17")]
        monitor.add(add_rounds(config, pockets + pockets[-12:], stations=""))
        wait_until(lambda: monitor.latest()["spins"] == 92, "the new rounds")
        assert registry.get_sample_value("tableside_bias_alarm", {"test": "pockets"}) == 1
        assert registry.get_sample_value("tableside_bias_evidence", {"test": "pockets"}) > 1
        assert registry.get_sample_value("tableside_feed_fault") == 1
    assert "Pocket 17 comes too often" in caplog.text


def test_one_number_fifteen_times_running_alarms_everywhere(config, tmp_path, caplog, capsys):
    add_rounds(config, fair(4) + ["17"] * 15 + fair(4, seed=1), stations="")
    with watching(config) as monitor:
        registry = CollectorRegistry()
        registry.register(monitor)
        assert registry.get_sample_value("tableside_bias_alarm", {"test": "runs"}) == 1
    assert "Pocket 17 came 15 times running, in rounds 5 to 19" in caplog.text
    bias(config=tmp_path / "table.toml")
    assert capsys.readouterr().out.startswith("ALARM after 23 spins")


def test_a_start_goes_on_from_the_checkpoint_and_ends_where_a_full_reading_does(config):
    add_rounds(config, fair(100))
    with watching(config):
        pass
    assert checkpoint.load(config.table.state_dir).health.spins == 100
    add_rounds(config, fair(50, seed=1))
    with watching(config):
        pass
    whole = WheelHistory(WheelHealth("single_zero"))
    catch_up(whole, config.journal_path)
    assert checkpoint.load(config.table.state_dir) == whole


@pytest.mark.parametrize("flaw", ["damaged", "of another journal"])
def test_a_bad_checkpoint_is_passed_over(config, flaw):
    add_rounds(config, fair(20))
    checkpoint.save(
        config.table.state_dir, WheelHistory(WheelHealth("single_zero", spins=777), seq=5, hash="x")
    )
    if flaw == "damaged":
        path = config.table.state_dir / checkpoint.FILE_NAME
        path.write_bytes(path.read_bytes().replace(b"777", b"778"))
        assert checkpoint.load(config.table.state_dir) is None
    with watching(config) as monitor:
        assert monitor.latest()["spins"] == 20


def test_the_command_on_a_list(tmp_path, capsys):
    path = tmp_path / "list.txt"
    path.write_text("\n".join(random.Random(0).choices([*POCKETS["single_zero"], "0", "0"], k=1500)))
    bias(path)
    printed = capsys.readouterr().out
    assert printed.startswith("ALARM after 1,500 spins of a single-zero wheel.")
    assert "a spreadsheet may have turned it into 0" in printed


def test_the_command_says_what_it_needs(tmp_path):
    with pytest.raises(UserError, match="name a FILE"):
        bias()
    write_config(tmp_path, "red_dog")
    with pytest.raises(UserError, match="no wheel to test"):
        bias(config=tmp_path / "table.toml")

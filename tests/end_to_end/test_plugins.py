"""Drivers from other packages: the manual's example, a shoe, and some that go wrong."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from controller.config.load import load_config
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from controller.tools.replay import replay_capture
from drivers import registry
from drivers.errors import ConfigError, DriverError, UserError
from drivers.readings import Flight, Landed
from simulators.setup import write_config
from simulators.testing import SimulatedTable
from simulators.virtual import VirtualTable
from tests.support.system.commands import tableside

EXAMPLE = Path(__file__).parents[2] / "docs/examples/driver"
CAPTURE = EXAMPLE / "tests/spin.jsonl"
EVIDENCE = {"driver": "example", "text": "REST 17 5 CW CCW"}

SHOE = """
from drivers.interface import Decoder, Scanned, SerialSettings, ShoeSettings
from simulators.interface import ScriptedShoe

class Bytes(Decoder):
    def feed(self, data, now):
        return [Scanned(chr(byte) + "S") for byte in data]

class Settings(SerialSettings, ShoeSettings):
    def decoder(self):
        return Bytes()

class Shoe(ScriptedShoe):
    def scan(self, card):
        return [card[0].encode()]
"""


def forget_drivers():
    registry.installed.cache_clear()
    registry.load_driver.cache_clear()
    for name in [name for name in sys.modules if name.startswith(("example_wheel", "studio"))]:
        del sys.modules[name]


class Site:
    """A folder that is laid out as pip would leave it, on the path of this process and its children."""

    def __init__(self, folder):
        self.folder = folder

    def install(self, package, groups):
        metadata = self.folder / f"{package.replace('-', '_')}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        lines = (f"[{group}]\n{name} = {to}\n" for group in groups for name, to in groups[group].items())
        (metadata / "entry_points.txt").write_text("".join(lines))
        forget_drivers()

    def install_example(self):
        shutil.copytree(EXAMPLE / "example_wheel", self.folder / "example_wheel")
        project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
        self.install(project["name"], project["entry-points"])

    def install_module(self, source, driver="studio", **more):
        (self.folder / "studio.py").write_text(source)
        self.install("studio", {"tableside.drivers": {driver: "studio:Settings"}, **more})

    def empty(self):
        shutil.rmtree(self.folder)
        forget_drivers()


@pytest.fixture
def site(tmp_path, monkeypatch):
    (folder := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    yield Site(folder)
    forget_drivers()


def test_the_example_works_with_every_command_and_its_records_outlive_it(site, tmp_path):
    site.install_example()
    with SimulatedTable(tmp_path / "table", wheel={"driver": "example"}) as table:
        live, config = table._live, ("--config", table._live.config_path)
        live.buy_in("ann", 100)
        live.bet("ann", "17", 100)
        assert table.no_spin()["status"] == "open"
        assert table.spin("17")["status"] == "settled"
        assert live.balance("ann") == 3600
        with live.events(after=0) as events:
            started = next(event for event in events if event["type"] == "started")
        assert live.terminate() == 0
    listing = subprocess.check_output(
        "sha256sum example_wheel/__init__.py example_wheel/simulator.py", shell=True, cwd=site.folder
    )
    origin = {"package": "example-wheel", "version": "1.0", "digest": hashlib.sha256(listing).hexdigest()}
    version = json.loads(tableside("version", "--json").stdout)
    assert started["driver"] == version["drivers"]["example"] == origin
    assert version["drivers"]["cammegh"]["digest"] == version["digest"]
    assert "with example at" in tableside("check", *config).stdout
    assert 'driver = "example", under [wheel]' in tableside("devices").stdout
    assert "example loads from example-wheel 1.0" in tableside("doctor", *config, status=1).stdout
    assert "Result: 17" in tableside("replay", CAPTURE, "--driver", "example").stdout
    assert "NOT" not in tableside("verify", *config).stdout
    tableside("capture", *config, "--round", 1, "--output", tmp_path / "round.jsonl")
    assert [each["outcome"] for each in replay_capture(tmp_path / "round.jsonl").outcomes] == [
        "no_spin",
        "result",
    ]

    site.empty()
    verified = tableside("verify", *config).stdout
    assert "3600 held for players" in verified
    assert "evidence of round 1 was NOT read again: the driver 'example' is not installed" in verified
    assert (
        '"paid": 3600'
        in tableside("report", *config, "--from", "yesterday", "--to", "today", "--json").stdout
    )
    assert "ann" in tableside("export", "bets", *config).stdout
    assert "example-wheel" in tableside("dispute", *config, "--round", 1).stdout
    tableside("backup", *config, tmp_path / "backup.db")
    assert "or install its package; it is 'example'" in tableside("run", *config, status=78).stderr


def test_a_shoe_from_another_package_deals_a_hand(site, tmp_path):
    site.install_module(SHOE, **{"tableside.simulators": {"studio": "studio:Shoe"}})
    with SimulatedTable(tmp_path, "red_dog", shoe={"driver": "studio"}) as table:
        assert table.deal("2S", "3S")["status"] == "settled"


def test_a_driver_needs_no_simulator_until_it_is_simulated(site, tmp_path):
    site.install_module(SHOE)
    with pytest.raises(UserError, match="'studio' has no simulator"):
        SimulatedTable(tmp_path, "red_dog", shoe={"driver": "studio"}).__enter__()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import absent", "does not load from studio 1.0: ModuleNotFoundError"),
        ("def (", "does not load from studio 1.0: SyntaxError"),
        ("raise SystemExit", "does not load from studio 1.0: SystemExit"),
        ("Settings = 1", "is not a subclass of WheelSettings or ShoeSettings"),
        (SHOE.replace("def decoder", "def decode"), "does not define decoder"),
        (SHOE.replace("return Bytes()", "return 1 / 0"), "failed: ZeroDivisionError"),
        (SHOE.replace("return Bytes()", "pass"), "failed: AttributeError"),
        (SHOE.replace("def decoder", "def model_post_init(self, _): 1 / 0\n    def decoder"), "failed: Zero"),
    ],
    ids=range(8),
)
def test_a_broken_driver_is_named_and_stops_no_other_table(site, tmp_path, source, words):
    site.install_module(source)
    with pytest.raises(ConfigError, match=f"the driver 'studio' {words}"):
        write_config(tmp_path, "red_dog", {"shoe": {"driver": "studio"}})
    assert write_config(tmp_path, "red_dog").device.driver == "barcode"
    with pytest.raises(ConfigError, match="did you mean baud"):
        write_config(tmp_path, "red_dog", {"shoe": {"baudd": 1}})


def test_commands_name_a_driver_that_does_not_load(site):
    site.install_module("import absent")
    assert "absent" in json.loads(tableside("version", "--json").stdout)["drivers"]["studio"]["error"]
    assert "Not usable: the driver 'studio' does not load" in tableside("devices").stdout


def test_no_package_can_take_a_drivers_name(site, tmp_path):
    site.install_module(SHOE, driver="barcode")
    with pytest.raises(ConfigError, match="'barcode' is offered by studio and tableside"):
        write_config(tmp_path, "red_dog")
    assert load_config(tmp_path / "table.toml", needs_driver=False).table.game == "red_dog"


def flight(rotations=5, ball="clockwise"):
    return Flight(rotations, ball, "anticlockwise", EVIDENCE)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: 1 / 0,
        lambda: sys.exit(0),
        lambda: [flight(), Landed("17", EVIDENCE), "done"],
        lambda: [flight(), Landed("00", EVIDENCE)],
        lambda: [flight(), Landed(17, EVIDENCE)],
        lambda: [flight(), Landed("17", {})],
        lambda: [flight(), Landed("17", {**EVIDENCE, "raw": b"17"})],
        lambda: [flight(), Landed("17", {**EVIDENCE, "raw": "7" * 1_000_000})],
        lambda: [flight(ball="CCW"), Landed("17", EVIDENCE)],
        lambda: [flight(rotations=None), Landed("17", EVIDENCE)],
    ],
)
def test_a_decoders_mistake_is_a_fault_and_never_a_result(site, virtual, mistake):
    site.install_example()
    table = virtual(wheel={"driver": "example"}, roulette={"dolly": "auto"})
    table.bet("a", "17", 100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry.WHEELS["example"], "reread", lambda *_: mistake())
        table.spin("17")
        with pytest.raises(DriverError, match="the driver 'example' failed"):
            replay_capture(CAPTURE, driver="example")
    fault = table.engine.table.state.fault
    assert (fault["code"], fault["needs_supervisor"], table.balance("a")) == ("driver_failed", True, 100_000)
    assert "result" not in [event["type"] for event in table.events]
    table.resume()
    table.bet("a", "17", 100)
    table.spin("17")
    assert table.balance("a") == 103_500


def test_a_driver_that_can_make_no_new_decoder_reads_no_more(site, virtual, monkeypatch):
    site.install_example()
    table = virtual(wheel={"driver": "example"}, roulette={"dolly": "auto"})
    with monkeypatch.context() as patch:
        for method in ("reread", "decoder"):
            patch.setattr(registry.WHEELS["example"], method, lambda *_: 1 / 0)
        table.spin("17")
    table.spin("17")
    assert table.engine.table.obstacle().code == "driver_failed"
    assert not table.engine.device.present


def test_verify_excuses_only_the_driver_that_the_table_was_started_with(site, tmp_path):
    site.install_example()
    with VirtualTable(tmp_path / "table", wheel={"driver": "example"}) as table:  # which records no start
        table.open()
        table.spin("17")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry.WHEELS["example"], "reread", lambda *_: 1 / 0)
        with pytest.raises(BadRecord, match="the driver 'example' failed: ZeroDivisionError"):
            verify_journal(table.config.journal_path)
    site.empty()
    with pytest.raises(BadRecord, match="the driver 'example' is not installed"):
        verify_journal(table.config.journal_path)

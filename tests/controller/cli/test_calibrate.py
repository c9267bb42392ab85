"""`tableside calibrate`, against a simulated head on a pty."""

import contextlib

import pytest

from controller.cli.setup.calibrate import calibrate
from controller.config.load import load_config
from drivers.errors import ConfigError, UserError
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.server import WheelServer
from simulators.wheels.typed import TypedCroupier
from tests.support.devices.links import SerialServer
from tests.support.devices.sensorhead import Bench, listening

CONFIG = """
[table]
id = "roulette-1"
game = "roulette"
currency = "EUR"
state_dir = "state"
[wheel]
driver = "sensorhead"
port = "{port}"
discard_seconds = 0.1
"""


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(CONFIG.format(port=tmp_path / "wheel"))
    return path


@pytest.fixture
def server(tmp_path):
    wheel = SensorheadWheel(1, noise=0.02, misplaced={"Z1": 1.5, "P0": -2, "P2": 1})
    wheel.place("17")
    with WheelServer(wheel, tmp_path / "wheel", speed=200) as served:
        yield served


def test_what_it_prints_completes_the_configuration(config, server, capsys):
    calibrate(config, "17")
    printed = capsys.readouterr()
    assert "Replace them" in printed.err
    config.write_text(config.read_text() + printed.out)
    with server.paused():
        server.wheel.place("5")
    calibrate(config, "5")
    assert "good as they are" in capsys.readouterr().err
    server.close()
    server.wheel.spin("32")
    sent = server.wheel.advance(70)
    assert Bench().feed(sent) == ["unreadable"]
    assert Bench(offsets=load_config(config).wheel.offsets).feed(sent) == ["32"]


def test_it_finds_a_sensor_that_was_shifted_by_a_typed_command(config, tmp_path, capsys):
    with WheelServer(SensorheadWheel(1), tmp_path / "wheel", speed=200) as server:
        typed = TypedCroupier(server, ["17"], pause=None)
        for line in ("shift P1 9", "wear P3 0.1", "lag P1 0.1 soon", "shift P1 -1", "place 17"):
            typed.ask(line)
        assert [said.partition(": ")[2] for said in typed.work()][:3] == [
            "shift runs from -4 to 4",
            "the sensors are R0, R1, R2, Z0, Z1, Z2, P0, P1, P2",
            "give the spins as a whole number, such as 100",
        ]
        calibrate(config, "17")
    assert "P0 = 0.0\nP1 = -9.7\nP2 = 0.0" in capsys.readouterr().out


def test_a_wrong_pocket_or_a_still_rotor_is_explained(config, server):
    with pytest.raises(UserError, match="has no pocket '00'"):
        calibrate(config, "00")
    with pytest.raises(UserError, match="check the pocket that you named"):
        calibrate(config, "9")
    server.wheel.noise = 0
    server.spin(mishap="rotor_stopped")
    with pytest.raises(UserError, match="rotor turning"):
        calibrate(config, "17")


def test_a_busy_silent_or_missing_port_is_explained(config, server, monkeypatch):
    with listening(server.path) as table:
        table.wait_for("connected")
        with pytest.raises(UserError, match="Stop the table"):
            calibrate(config, "17")
    server.mute()
    with monkeypatch.context() as patch:
        patch.setattr("controller.cli.setup.calibrate.SILENT_SECONDS", 0.2)
        with pytest.raises(UserError, match="no sensor head was heard"):
            calibrate(config, "17")
    server.unplug()
    with pytest.raises(UserError, match="cannot be opened"):
        calibrate(config, "17")


def test_a_device_servers_old_pulses_are_not_measured(config, tmp_path, monkeypatch):
    wheel = SensorheadWheel(1)
    wheel.place("17")
    monkeypatch.setattr("controller.cli.setup.calibrate.SILENT_SECONDS", 0.2)
    with contextlib.closing(SerialServer("socket", backlog=wheel.advance(60))) as server:
        text = config.read_text().replace(str(tmp_path / "wheel"), server.url)
        config.write_text(text.replace("discard_seconds = 0.1", ""))
        with pytest.raises(UserError, match="no sensor head was heard"):
            calibrate(config, "17")


def test_other_wheels_need_none(config):
    config.write_text(config.read_text().replace("sensorhead", "cammegh"))
    with pytest.raises(ConfigError, match="needs calibration"):
        calibrate(config, "17")

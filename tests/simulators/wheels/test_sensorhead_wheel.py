"""The simulated sensor head, and the server that puts any wheel on a pty."""

import os
import select

import pytest

from controller.games.roulette.wheels import POCKETS
from drivers.errors import UserError
from simulators.pty_port import PtyPort
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.server import WheelServer
from tests.support.devices.sensorhead import Bench, listening

REASONS = {
    "short_spin": "too_few_rotations",
    "same_direction": "same_direction",
    "rotor_stopped": "rotor_stopped",
    "ball_out": "ball_lost",
}


def test_a_seed_gives_the_same_bytes_however_time_is_cut():
    whole, pieces, other = (SensorheadWheel(seed, noise=0.05) for seed in (1, 1, 2))
    assert whole.spin() == pieces.spin() != other.spin()
    assert whole.advance(40) == b"".join(pieces.advance(0.125) for _ in range(320))


@pytest.mark.parametrize("laps", [(3, 3), (6, 23)])
def test_every_spin_is_decided_by_the_time_it_is_over(laps):
    wheel, bench = SensorheadWheel(4, POCKETS["double_zero"], laps=laps), Bench(POCKETS["double_zero"])
    for mishap in [None, *REASONS, None, None] * 30:
        spin = wheel.spin(mishap=mishap)
        assert bench.feed(wheel.advance(spin.over_at - wheel.now)) == [REASONS.get(mishap, spin.pocket)]
        assert mishap or laps[0] <= bench.verdicts[0].rotations <= laps[1]


def test_a_reboot_in_mid_spin_is_a_fault():
    wheel = SensorheadWheel(1)
    wheel.spin()
    sent = wheel.advance(3)
    wheel.reboot()
    assert Bench().feed(sent + wheel.advance(60)) == ["head_restarted"]


def test_a_pty_carries_every_byte_both_ways_and_keeps_its_path(tmp_path):
    everything = bytes(range(256))
    with PtyPort(tmp_path / "port") as port:
        port.unplug()
        assert not os.path.lexists(port.path)
        port.write(b"lost")
        port.plug()
        with os.fdopen(os.open(port.path, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0) as host:
            port.write(everything * 1000)
            host.write(everything)
            to_host = to_device = b""
            while len(to_host) < 256_000 or len(to_device) < 256:
                to_device += port.read()
                to_host += host.read(65536) if select.select([host], [], [], 0.01)[0] else b""
    assert (to_host, to_device) == (everything * 1000, everything)
    assert not os.path.lexists(port.path)


def test_a_pty_never_replaces_somebodys_file(tmp_path):
    (tmp_path / "notes").write_text("keep")
    with pytest.raises(UserError, match="choose another path"):
        PtyPort(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "keep"


def test_a_served_wheel_is_read_through_the_real_link_across_an_unplugging(tmp_path):
    with (
        WheelServer(SensorheadWheel(1), tmp_path / "wheel", speed=100) as server,
        listening(server.path) as host,
    ):
        host.wait_for("connected")
        assert server.wait_until_over(server.spin("26"), timeout=60)
        host.wait_for("26")
        server.unplug()
        host.wait_for("disconnected")
        server.plug()
        host.wait_for("connected")
        server.mute()
        assert server.wait_until_over(server.spin("5"), timeout=60)
        server.unmute()
        server.spin("0")
        assert host.wait_for("0") == []


def test_a_wheel_that_nobody_reads_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("simulators.wheels.server.UNREAD_SECONDS", 0.05)
    with WheelServer(SensorheadWheel(1), tmp_path / "wheel", speed=10_000) as server:
        assert server.wait_until(2000, timeout=60)
    assert not server.wait_until(10**9)

"""The serial link on real ptys and sockets: pyserial's traps, and failures that other projects met."""

import contextlib
import errno
import fcntl
import os
import select
import socket
import struct
import termios
import threading
import time

import pytest
import serial

from drivers.links import link as link_module
from drivers.links.link import Link, LinkError, Received
from drivers.links.serial_port import SerialPort
from drivers.readings import Landed
from drivers.settings import SerialSettings
from simulators.pty_port import PtyPort
from tests.support.devices.cammegh import Bench, game
from tests.support.devices.links import SerialServer, Watched, read_from, watching
from tests.support.devices.shoes import wait_until

TIOCGEXCL = 0x80045440
EVERY_BYTE = bytes(range(256))


@pytest.fixture(autouse=True)
def retry_quickly(monkeypatch):
    monkeypatch.setattr(link_module, "RETRY_SECONDS", 0.02)


@pytest.fixture
def pty(tmp_path):
    with PtyPort(tmp_path / "port") as port:
        yield port


@pytest.fixture
def other_fd(pty):
    """The port as another program holds it, opened before ours."""
    fd = os.open(pty.path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    yield fd
    os.close(fd)


@pytest.fixture(params=["socket", "rfc2217"])
def server(request):
    with contextlib.closing(SerialServer(request.param)) as server:
        yield server


class DrowsyPort(SerialPort):
    """Its reader thread sleeps, as it might after the process has been frozen."""

    def __init__(self, name, asleep, alarm):
        super().__init__(name, 9600)
        self._asleep, self._alarm = asleep, alarm

    def wait(self):
        self._asleep.set()
        self._alarm.wait()


@contextlib.contextmanager
def drowsy(name):
    asleep, alarm = threading.Event(), threading.Event()
    link = Link("drowsy", lambda: DrowsyPort(str(name), asleep, alarm))
    link.start()
    try:
        assert asleep.wait(60)
        yield Watched(link)
    finally:
        alarm.set()
        link.stop()


def test_every_byte_passes_both_ways_and_half_a_line_is_not_held_back(pty):
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.write(EVERY_BYTE + b"1")
        watched.until(lambda: watched.data == EVERY_BYTE + b"1")
        watched.link.send(EVERY_BYTE)
        assert read_from(pty, 256) == EVERY_BYTE


def test_an_idle_link_does_not_spin(pty, monkeypatch):
    waits = []
    real_select = select.select
    monkeypatch.setattr(select, "select", lambda *args: waits.append(args[3]) or real_select(*args))
    with watching(pty.path) as watched:
        watched.until_connected()
        watched.link.send(b"x")
        started = time.monotonic()
        wait_until(lambda: waits.count(0.1) >= 4)
        assert time.monotonic() - started >= 0.1


def test_a_write_does_not_wait_for_the_poll_to_end(pty, monkeypatch):
    waiting, real_select = threading.Event(), select.select

    def select_for_ever(reads, writes, errors, timeout):
        if timeout == 0.1:
            waiting.set()
        return real_select(reads, writes, errors, None if timeout == 0.1 else timeout)

    monkeypatch.setattr(select, "select", select_for_ever)
    with watching(pty.path) as watched:
        assert waiting.wait(60)
        watched.link.send(b"*u 1\r\n")
        assert read_from(pty, 6) == b"*u 1\r\n"
    assert not watched.link.alive


def test_the_port_is_exclusive_until_it_is_closed(pty, other_fd):
    def is_exclusive():
        return struct.unpack("i", fcntl.ioctl(other_fd, TIOCGEXCL, bytes(4)))[0]

    with watching(pty.path, baud=19200) as first:
        first.until_connected()
        assert is_exclusive()
        with watching(pty.path, baud=300) as second:
            second.until(lambda: second.codes == ["port_busy"])
        assert is_exclusive()
        assert termios.tcgetattr(other_fd)[4] == termios.B19200
    assert not is_exclusive()
    assert first.poll() is None and first.codes == []


def test_input_from_before_the_connection_is_discarded(pty, other_fd):
    pty.write(b"stale")
    assert select.select([other_fd], [], [], 60)[0]
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.write(b"fresh")
        watched.until(lambda: watched.data.endswith(b"fresh"))
        assert watched.data == b"fresh"


def test_a_pty_reopens_with_parity(pty):
    for _ in range(2):
        with watching(pty.path, parity="even", data_bits=7) as watched:
            watched.until(lambda: watched.connections or watched.errors)
            assert watched.codes == []


def test_a_device_that_takes_no_output_is_lost_and_holds_nobody_up(pty):
    with watching(pty.path) as watched:
        watched.until_connected()
        watched.link.send(bytes(1_000_000))
        assert watched.link.catch_up()
        watched.until_connected(2)
        assert "takes no output" in watched.errors[0].message


def test_stopping_writes_what_is_queued_and_survives_a_read_in_progress(pty):
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.write(bytes(4000))
        watched.link.send(b"*P 0\r\n")
    assert read_from(pty, 6) == b"*P 0\r\n"
    assert not watched.link.alive
    watched.link.send(b"late")
    SerialSettings(port="never started").link().stop()


def test_catching_up_overtakes_a_reader_that_has_not_run(pty, other_fd):
    with drowsy(pty.path) as watched:
        pty.write(b"*X;3")
        assert select.select([other_fd], [], [], 60)[0]
        assert watched.link.catch_up()
        watched.poll()
        assert watched.data == b"*X;3"


def test_catching_up_finds_an_unplug(pty):
    with drowsy(pty.path) as watched:
        pty.unplug()
        assert watched.link.catch_up()
        watched.poll()
        assert watched.codes == ["port_lost"]


def test_input_that_the_table_does_not_take_is_left_waiting_and_not_lost(pty, monkeypatch):
    monkeypatch.setattr(link_module, "MAX_WAITING_READS", 3)
    sent = EVERY_BYTE * 200
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.write(sent)
        wait_until(lambda: pty.read() or not watched.link.catch_up())
        watched.until(lambda: pty.read() or watched.data == sent)


def test_a_serial_server_carries_bytes_and_is_reconnected(server):
    with watching(server.url, baud=19200) as watched:
        watched.until_connected()
        server.write(EVERY_BYTE)
        watched.until(lambda: watched.data == EVERY_BYTE)
        watched.link.send(EVERY_BYTE)
        assert read_from(server, 256) == EVERY_BYTE
        server.hang_up()
        watched.until_connected(2)
        assert watched.codes == ["port_lost"]
        server.write(b"again")
        watched.until(lambda: watched.data.endswith(b"again"))


def test_a_serial_server_is_read_in_bulk_and_kept_alive(server):
    with contextlib.closing(SerialPort(server.url, 19200)) as port:
        server.write(bytes(1000))
        reads = []
        wait_until(lambda: reads.append(port.read()) or sum(map(len, reads)) == 1000)
        assert len([data for data in reads if data]) < 200
        assert port._socket.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert server.line.baudrate == (19200 if server.url.startswith("rfc2217") else 9600)


@pytest.mark.parametrize(
    "url", ["rfc2217://127.0.0.1:port", "socket://127.0.0.1:port", "loop://?what", "alt://?x"]
)
def test_a_bad_url_is_an_error_and_no_crash(url):
    with pytest.raises(LinkError, match="cannot be opened"):
        SerialPort(url, 9600)


def test_alive_but_deaf_after_re_enumeration(pty, tmp_path):
    with watching(pty.path) as watched, PtyPort(tmp_path / "new") as new:
        watched.until_connected()
        (tmp_path / "link").symlink_to(new.path.readlink())
        (tmp_path / "link").replace(pty.path)  # the old device gives no error, and no more input
        watched.until_connected(2)
        new.write(b"heard")
        watched.until(lambda: watched.data == b"heard")
        assert watched.codes == ["port_lost"]


def test_a_stale_handle_after_a_replug(pty):
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.unplug()
        watched.until(lambda: watched.errors)
        watched.link.send(b"stale")
        pty.plug()
        watched.until_connected(2)
        watched.link.send(b"fresh")
        assert read_from(pty, 5) == b"fresh"


def test_no_port_at_boot_is_reported_once_and_waited_for(tmp_path):
    attempts = []
    link = Link("late", lambda: attempts.append(1) or SerialPort(str(tmp_path / "late"), 9600))
    watched = Watched(link)
    link.start()
    watched.until(lambda: len(attempts) > 5)
    assert watched.codes == ["port_missing"]
    with PtyPort(tmp_path / "late"):
        watched.until_connected()
        link.stop()


def test_a_getty_that_steals_bytes_is_noticed_and_undone(pty, other_fd):
    with watching(pty.path) as watched:
        watched.until_connected()
        settings = termios.tcgetattr(other_fd)
        settings[3] |= termios.ICANON | termios.ECHO
        termios.tcsetattr(other_fd, termios.TCSANOW, settings)
        watched.until_connected(2)
        assert watched.codes == ["port_busy"]
        pty.write(b"no line end")
        watched.until(lambda: watched.data == b"no line end")


@pytest.mark.parametrize(
    ("number", "code", "remedy"),
    [(errno.EPERM, "port_sandboxed", "DeviceAllow"), (errno.EACCES, "port_permission", "dialout")],
)
def test_eperm_from_the_sandbox_is_not_taken_for_eacces(pty, monkeypatch, number, code, remedy):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch, pytest.raises(LinkError, match=remedy) as raised:
        patch.setattr(os, "open", refuse)
        SerialPort(str(pty.path), 9600)
    assert raised.value.code == code


def test_a_clock_step_fires_no_timer(pty, monkeypatch):
    with watching(pty.path) as watched:
        watched.until_connected()
        real_time, before = time.time, time.monotonic()
        monkeypatch.setattr(time, "time", lambda: real_time() + 36_000)
        pty.write(b"x")
        events = []
        wait_until(lambda: events.extend(watched.link.take()) or events)
        assert events == [Received(b"x", events[0].at)]
        assert before <= events[0].at <= time.monotonic()


def test_by_id_links_gone_after_an_update(tmp_path, monkeypatch):
    monkeypatch.setattr("drivers.links.serial_port.INSPECT_SECONDS", 0)
    with PtyPort(tmp_path / "by-id" / "usb-wheel") as pty, watching(pty.path) as watched:
        watched.until_connected()
        pty.path.unlink()
        for sent in (b"a", b"ab"):  # a port that works is kept
            pty.write(sent[-1:])
            watched.until(lambda sent=sent: watched.data == sent)
        assert watched.codes == []
        pty.unplug()
        watched.until(lambda: "port_missing" in watched.codes)
        assert "by-path" in watched.errors[-1].remedy


def test_at_probes_in_mid_frame(pty):
    stream = b"".join(game(1, "", "17", results=3))
    middle = stream.index(b"*X;5;001;1") + 10
    probed = stream[:middle] + b"AT\r\nAT+GCAP\r" + stream[middle:]
    with watching(pty.path) as watched:
        watched.until_connected()
        pty.write(probed)
        watched.until(lambda: watched.data == probed)
    assert [each.pocket for each in Bench().feed([watched.data]).readings if isinstance(each, Landed)] == [
        "17"
    ]


def test_a_port_that_appears_and_vanishes_within_a_second(pty):
    open_files = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    with watching(pty.path) as watched:
        for flap in range(40):
            pty.unplug()
            time.sleep(flap % 4 / 200)
            pty.plug()
            time.sleep(flap % 5 / 200)
        watched.until(lambda: pty.write(b"x") or watched.data)
    assert len(os.listdir("/proc/self/fd")) <= open_files  # noqa: PTH208


@pytest.mark.parametrize(
    "error", [OSError(errno.EIO, "I/O"), termios.error(errno.EIO), serial.SerialException()]
)
@pytest.mark.parametrize("where", ["in_waiting", "read"])
def test_oserror_from_in_waiting_does_not_kill_the_reader(monkeypatch, where, error):
    def fail(*_):
        raise error

    kind = type(serial.serial_for_url("loop://", do_not_open=True))
    with watching("loop://") as watched:
        watched.until_connected()
        with monkeypatch.context() as patch:
            patch.setattr(kind, where, property(fail) if where == "in_waiting" else fail)
            watched.until(lambda: watched.errors)
        watched.until(lambda: watched.link.send(b"x") or watched.data)
        assert watched.link.alive


def test_a_link_that_vanishes_while_it_is_followed_is_only_missing(monkeypatch, tmp_path):
    def vanished(path):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", path)

    monkeypatch.setattr(os.path, "realpath", vanished)
    with watching(str(tmp_path / "port")) as watched:
        watched.until(lambda: watched.errors)
        assert watched.link.alive

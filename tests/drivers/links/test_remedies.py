"""Control lines, and ports that fail to open for reasons that are easy to mistake."""

import contextlib
import os
import tempfile
from pathlib import Path

import pytest
import serial.rfc2217

from drivers.links.link import LinkError
from drivers.links.serial_port import SerialPort
from tests.support.devices.links import SerialServer, Watched, watching
from tests.support.devices.shoes import shoe_settings

NOBODY = 65534


@pytest.fixture
def server():
    with contextlib.closing(SerialServer("rfc2217")) as served:
        yield served


@pytest.mark.parametrize(
    ("driver", "keys", "raised"), [("zebra_ssi", {}, False), ("zebra_ssi", {"rts": "high"}, True)]
)
def test_an_ssi_scanner_sees_rts_at_its_idle_level(server, driver, keys, raised):
    server.line.rts = not raised
    link = shoe_settings(driver, port=server.url, **keys).link()
    link.start()
    try:
        Watched(link).until_connected()
        assert server.line.rts == raised
    finally:
        link.stop()


def test_a_server_without_control_lines_is_told_apart_and_the_remedy_works(server, monkeypatch):
    answer = serial.rfc2217.PortManager.rfc2217_send_subnegotiation

    def answer_all_but_control(manager, option, value=b""):
        if option != serial.rfc2217.SERVER_SET_CONTROL:
            answer(manager, option, value)

    monkeypatch.setattr(serial.rfc2217.PortManager, "rfc2217_send_subnegotiation", answer_all_but_control)
    with pytest.raises(LinkError, match=r"add \?ign_set_control") as raised:
        SerialPort(f"{server.url}?timeout=1", 9600)
    assert raised.value.code == "port_no_control_lines"
    SerialPort(f"{server.url}?ign_set_control", 9600).close()


@pytest.mark.parametrize("scheme", ["socket", "rfc2217"])
def test_a_servers_backlog_reaches_the_reader_who_must_report_it(scheme):
    with (
        contextlib.closing(SerialServer(scheme, backlog=b"1010\r")) as server,
        watching(server.url) as watched,
    ):
        watched.until(lambda: watched.data)
        assert watched.data == b"1010\r"


@contextlib.contextmanager
def unprivileged():
    """No mode stops root."""
    was = os.geteuid()
    os.seteuid(was or NOBODY)
    try:
        yield
    finally:
        os.seteuid(was)


@pytest.mark.parametrize("name", ["closed/port", "closed/inner/port", "link"])
def test_a_closed_folder_is_named_in_place_of_the_dialout_group(name):
    with tempfile.TemporaryDirectory(dir="/tmp") as top:  # pytest's own folders are closed to others
        Path(top).chmod(0o755)
        Path(top, "link").symlink_to("closed/port")
        Path(top, "closed").mkdir(mode=0)
        with unprivileged(), pytest.raises(LinkError) as raised:
            SerialPort(f"{top}/{name}", 9600)
    assert f"may not enter {top}/closed:" in raised.value.remedy

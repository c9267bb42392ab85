"""A QEMU guest under software emulation: its power, its shell, its USB ports and two forwarded TCP ports."""

import json
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO, TypeVar

from tests.system.image import BUILD, DEBIAN, DISK

PATIENCE_SECONDS = 600
T = TypeVar("T")


class Failure(Exception):
    """The system did not do what the manual says."""


def expect(holds: object, what: str) -> None:
    if not holds:
        raise Failure(what)


def wait_for(what: str, look: Callable[[], T | None], seconds: float = PATIENCE_SECONDS) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        expect(time.monotonic() < deadline, f"waited {seconds} s for {what}")
        time.sleep(0.5)
    return found


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Guest:
    def __init__(self, sockets: Path, guest_ports: list[int]) -> None:
        self._sockets = sockets
        self._qemu: subprocess.Popen[bytes] | None = None
        self.host_ports = {port: _free_port() for port in guest_ports}

    def power_on(self) -> None:
        forwards = "".join(f",hostfwd=tcp:127.0.0.1:{host}-:{port}" for port, host in self.host_ports.items())
        options = [
            ("-accel", "tcg"),
            ("-machine", "q35"),
            ("-cpu", "Nehalem"),  # NumPy's wheels need SSE4.2, which QEMU's default lacks
            ("-m", "1024"),
            ("-display", "none"),
            ("-kernel", DEBIAN / "vmlinuz"),
            ("-initrd", DEBIAN / "initrd.img"),
            ("-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off no_timer_check"),
            ("-serial", f"file:{BUILD}/console.log"),
            ("-drive", f"file={DISK},format=raw,if=virtio"),
            ("-nic", f"user,model=virtio-net-pci,restrict=on,ipv6=off{forwards}"),
            ("-qmp", f"unix:{self._sockets}/qmp,server=on,wait=off"),
            ("-device", "virtio-rng-pci"),
            ("-device", "virtio-serial-pci"),
            ("-chardev", f"socket,id=agent,path={self._sockets}/agent,server=on,wait=off"),
            ("-device", "virtserialport,chardev=agent,name=agent"),
            ("-device", "qemu-xhci"),
            # An FTDI adapter, which is plugged in only while someone is connected to its socket.
            ("-chardev", f"socket,id=ftdi,path={self._sockets}/ftdi,server=on,wait=off"),
            ("-device", "usb-serial,chardev=ftdi,serial=WHEEL1"),
        ]
        words = [word for option in options for word in option]
        self._qemu = subprocess.Popen(["qemu-system-x86_64", "-nodefaults", "-no-reboot", *words])
        self._monitor = self._channel("qmp")
        self._agent = self._channel("agent")
        self._monitor.readline()
        self._qmp("qmp_capabilities")
        expect(self._agent.readline(), f"the guest did not boot: see {BUILD}/console.log")

    def cut_power(self) -> None:
        """Whatever the guest's kernel had not yet sent to the disk is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def attempt(self, command: str) -> tuple[int, str]:
        print(json.dumps(command), file=self._agent, flush=True)
        reply = self._agent.readline()
        expect(reply, f"the guest stopped during `{command}`")
        status, output = json.loads(reply)
        return status, output.rstrip()

    def run(self, command: str) -> str:
        status, output = self.attempt(command)
        expect(status == 0, f"`{command}` exited {status}:\n{output}")
        return output

    def plug_in_adapter(self) -> socket.socket:
        """The far end of the adapter's cable. Closing it unplugs the adapter."""
        return self._connect("ftdi")

    def plug_in_scanner(self) -> None:
        self._qmp("device_add", driver="usb-kbd", id="scanner")

    def unplug_scanner(self) -> None:
        self._qmp("device_del", id="scanner")

    def scan(self, code: str) -> None:
        for key in (*code, "ret"):
            for down in (True, False):
                event = {"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": key}}}
                self._qmp("input-send-event", events=[event])
                time.sleep(0.03)  # QEMU queues only 16 key events

    def _qmp(self, command: str, **arguments: Any) -> None:
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor, flush=True)
        while "event" in (reply := json.loads(self._monitor.readline())):
            pass
        expect("return" in reply, f"QEMU refused {command}: {reply}")

    def _channel(self, name: str) -> TextIO:
        with self._connect(name) as connection:
            connection.settimeout(3 * PATIENCE_SECONDS)
            return connection.makefile("rw")

    def _connect(self, name: str) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        wait_for(f"QEMU's {name} socket", lambda: connection.connect_ex(f"{self._sockets}/{name}") == 0, 60)
        return connection

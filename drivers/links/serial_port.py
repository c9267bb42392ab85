"""A serial port or pyserial URL, opened for this process alone."""

import contextlib
import errno
import fcntl
import io
import os
import select
import socket
import termios
import time
from collections.abc import Iterator
from pathlib import Path

import serial

from drivers.links.link import LinkError

READ_BYTES = 4096
URL_SCHEMES = ("socket", "rfc2217", "hwgrep", "spy", "alt", "loop")
INSPECT_SECONDS = 0.5
# A serial server that loses power says nothing, and a shoe is silent anyway. This notices in about 5 s.
KEEPALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}

# pyserial lets all of these through, and termios.error is no OSError.
_PORT_ERRORS = (OSError, termios.error, ValueError)

_LOST = ("port_lost", "Check the cable, the adapter and the power.")
_BUSY = ("port_busy", "Another program holds it: run `tableside doctor` to see which.")
_NO_CONTROL_LINES = (
    "port_no_control_lines",
    "The server does not confirm its control lines, or has none: add ?ign_set_control to the port's URL.",
)
_REMEDIES = {
    errno.ENOENT: ("port_missing", "Plug it in, or run `tableside devices` to find its name."),
    errno.EACCES: ("port_permission", "Add the service's account to the dialout group."),
    errno.EPERM: ("port_sandboxed", "The unit's sandbox refuses it: add its class to DeviceAllow=."),
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}


def check_port_name(name: str) -> str:
    scheme, is_url, _ = name.partition("://")
    if is_url and scheme.lower() not in URL_SCHEMES:
        raise ValueError(f"use a device path, or a URL that starts with one of {', '.join(URL_SCHEMES)}")
    return name


def _target_of(path: str | Path) -> str:
    try:
        return os.path.realpath(path)
    except OSError:  # a link that vanished while it was being followed, as a flickering adapter's does
        return str(Path(path).absolute())


def closed_folder(path: str | Path) -> Path | None:
    """The first folder on the way to this path, or to where it leads, that this process may not enter."""
    for route in (Path(path).absolute(), Path(_target_of(path))):
        for folder in reversed(route.parents):
            try:
                os.stat(f"{folder}/.")  # noqa: PTH116 (pathlib drops the dot, which is what needs entry)
            except PermissionError:
                return folder
            except OSError:
                break
    return None


class SerialPort:
    def __init__(
        self, name: str, baud: int, parity: str = "none", data_bits: int = 8, rts: bool = True
    ) -> None:
        self._name = name
        self._inspected_at = time.monotonic()
        if _target_of(name).startswith("/dev/pts/"):
            parity, data_bits = "none", 8  # a pty has no such thing, and refuses to be told twice
        # pyserial's URL handlers raise whatever a bad URL trips over.
        with self._link_errors("cannot be opened", (Exception,)):
            self._serial = serial.serial_for_url(
                name, baud, data_bits, parity[0].upper(), timeout=0, exclusive=True, do_not_open=True
            )
            if not name.lower().startswith("rfc2217://"):  # which refuses a write timeout
                self._serial.write_timeout = 1
            if name.lower().startswith(("socket://", "rfc2217://")):
                # Opening would drop a server's backlog unseen. Readers discard it, and can then say so.
                self._serial.reset_input_buffer = lambda: None  # type: ignore[method-assign]
            self._serial.rts = rts
            self._serial.open()
            self._bell, self._bell_push = socket.socketpair()
        self._bell_push.setblocking(False)
        try:
            self._fd: int | None = self._serial.fileno()
        except io.UnsupportedOperation:
            self._fd = None
        self._socket: socket.socket | None = getattr(self._serial, "_socket", None)
        self._keep_alive()
        # pyserial's lock is only advisory. Sockets and ptys refuse one or both of these, harmlessly.
        self._ioctl(termios.TIOCEXCL)
        with contextlib.suppress(*_PORT_ERRORS, AttributeError, NotImplementedError):
            self._serial.set_low_latency_mode(True)
        self._our_settings = self._line_settings()

    def wait(self) -> None:
        bell = self._bell.fileno()
        with self._link_errors("was lost"):
            if self._fd is not None:
                ready, _, _ = select.select([self._fd, bell], [], [], 0.1)
            else:
                ready, _, _ = select.select([bell], [], [], 0 if self._serial.in_waiting else 0.005)
            if bell in ready:
                self._bell.recv(READ_BYTES)
        if time.monotonic() - self._inspected_at >= INSPECT_SECONDS:
            self._inspected_at = time.monotonic()
            self._inspect()

    def interrupt(self) -> None:
        with contextlib.suppress(OSError):
            self._bell_push.send(b"!")

    def read(self) -> bytes:
        with self._link_errors("was lost"):
            return self._serial.read(READ_BYTES) if self._fd is not None else self._read_queue()

    def write(self, data: bytes) -> None:
        with self._link_errors("takes no output"):
            try:
                self._serial.write(data)
            except serial.SerialTimeoutException:
                # Or closing would wait for the backlog, and the device would get it late.
                if self._socket is None:
                    self._serial.reset_output_buffer()
                raise

    def close(self) -> None:
        self._ioctl(termios.TIOCNXCL)  # on a pty the flag would outlive this process
        for part in (self._serial, self._socket, self._bell, self._bell_push):
            with contextlib.suppress(*_PORT_ERRORS):
                if part is not None:
                    part.close()

    def _read_queue(self) -> bytes:
        """For `rfc2217://`, where a thread of pyserial's fills a queue and a read takes one byte of it."""
        for _ in range(50):  # after a stall, that thread has yet to empty the socket
            if self._socket is None or not select.select([self._socket], [], [], 0)[0]:
                break
            time.sleep(0.001)
        data = bytearray(self._serial.read(1))
        while data and self._serial.in_waiting and len(data) < READ_BYTES:
            data += self._serial.read(1)
        return bytes(data)

    def _inspect(self) -> None:
        """Finds what makes a port deaf without any error."""
        if self._fd is None or self._our_settings is None:
            return
        try:
            replaced = Path(self._name).stat().st_rdev != os.fstat(self._fd).st_rdev
        except OSError:
            replaced = False  # only the name is gone, as when udev is updated
        if replaced:
            raise LinkError(
                _LOST[0], f"{self._name} was lost: the name now leads to another device.", _LOST[1]
            )
        if self._line_settings() not in (self._our_settings, None):
            raise LinkError(_BUSY[0], f"{self._name} had its settings changed while in use.", _BUSY[1])

    def _line_settings(self) -> tuple[int, int] | None:
        """The speed, and the modes that a getty turns on. None for anything but a live terminal."""
        if self._fd is None:
            return None
        try:
            _, _, _, modes, _, speed, _ = termios.tcgetattr(self._fd)
        except termios.error:
            return None
        return speed, modes & (termios.ICANON | termios.ECHO)

    def _keep_alive(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(OSError, AttributeError):
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for option, value in KEEPALIVE.items():
                    self._socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)

    def _ioctl(self, request: int) -> None:
        if self._fd is not None:
            with contextlib.suppress(OSError):
                fcntl.ioctl(self._fd, request)

    @contextlib.contextmanager
    def _link_errors(self, what: str, kinds: tuple[type[Exception], ...] = _PORT_ERRORS) -> Iterator[None]:
        try:
            yield
        except kinds as error:
            code, remedy = _REMEDIES.get(getattr(error, "errno", None) or 0, _LOST)
            if code == "port_missing" and "/by-id/" in self._name:
                remedy += (
                    " If it is plugged in, udev has not made the link: use its /dev/serial/by-path name."
                )
            elif code == "port_permission" and (folder := closed_folder(self._name)):
                remedy = f"The service's account may not enter {folder}: allow that, or move the port."
            elif "option 'control'" in str(error):  # pyserial gives this no type or number of its own
                code, remedy = _NO_CONTROL_LINES
            raise LinkError(code, f"{self._name} {what}: {error}.", remedy) from None

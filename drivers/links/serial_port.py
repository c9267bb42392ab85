"""A serial port or pyserial URL, opened for this process alone."""

import contextlib
import errno
import fcntl
import io
import select
import termios
import time
from collections.abc import Iterator

import serial

from drivers.links.link import LinkError

READ_BYTES = 4096
URL_SCHEMES = ("socket", "rfc2217", "hwgrep", "spy", "alt", "loop")

# pyserial lets all of these through, and termios.error is no OSError.
_PORT_ERRORS = (OSError, termios.error, ValueError)

_REMEDIES = {
    errno.ENOENT: ("port_missing", "Plug it in, or run `tableside devices` to find its name."),
    errno.EACCES: ("port_permission", "Add the service's account to the dialout group."),
    errno.EPERM: ("port_sandboxed", "The unit's sandbox refuses it: add its class to DeviceAllow=."),
    errno.EBUSY: ("port_busy", "Another program holds it: run `tableside doctor` to see which."),
    errno.EAGAIN: ("port_busy", "Another program holds it: run `tableside doctor` to see which."),
}


def check_port_name(name: str) -> str:
    scheme, is_url, _ = name.partition("://")
    if is_url and scheme.lower() not in URL_SCHEMES:
        raise ValueError(f"use a device path, or a URL that starts with one of {', '.join(URL_SCHEMES)}")
    return name


class SerialPort:
    def __init__(self, name: str, baud: int, parity: str = "none", data_bits: int = 8) -> None:
        self._name = name
        with self._link_errors("cannot be opened"):
            self._serial = serial.serial_for_url(
                name, baud, data_bits, parity[0].upper(), timeout=0, exclusive=True, do_not_open=True
            )
            if not name.lower().startswith("rfc2217://"):  # which refuses a write timeout
                self._serial.write_timeout = 1
            self._serial.open()
        try:
            self._fd: int | None = self._serial.fileno()
        except io.UnsupportedOperation:
            self._fd = None
        # pyserial's lock is only advisory. Sockets and ptys refuse one or both of these, harmlessly.
        self._ioctl(termios.TIOCEXCL)
        with contextlib.suppress(*_PORT_ERRORS, AttributeError):
            self._serial.set_low_latency_mode(True)

    def wait(self) -> None:
        with self._link_errors("was lost"):
            if self._fd is not None:
                select.select([self._fd], [], [], 0.1)
            elif not self._serial.in_waiting:
                time.sleep(0.005)

    def read(self) -> bytes:
        with self._link_errors("was lost"):
            return self._serial.read(READ_BYTES)

    def write(self, data: bytes) -> None:
        with self._link_errors("takes no output"):
            self._serial.write(data)

    def close(self) -> None:
        self._ioctl(termios.TIOCNXCL)  # on a pty the flag would outlive this process
        with contextlib.suppress(*_PORT_ERRORS):
            self._serial.close()

    def _ioctl(self, request: int) -> None:
        if self._fd is not None:
            with contextlib.suppress(OSError):
                fcntl.ioctl(self._fd, request)

    @contextlib.contextmanager
    def _link_errors(self, what: str) -> Iterator[None]:
        try:
            yield
        except _PORT_ERRORS as error:
            number = getattr(error, "errno", None) or 0
            code, remedy = _REMEDIES.get(number, ("port_lost", "Check the cable, the adapter and the power."))
            raise LinkError(code, f"{self._name} {what}: {error}.", remedy) from None

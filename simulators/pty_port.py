"""A serial port for a simulated device: a raw pty behind a path that survives unplugging."""

import contextlib
import fcntl
import os
import termios
import threading
import tty
from pathlib import Path
from typing import Self

from drivers.errors import UserError

MAX_UNSENT_BYTES = 1 << 20  # beyond this, output that nobody reads is dropped, as a real device's is


class PtyPort:
    """Starts plugged in. No method blocks, and any thread may call them."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._lock = threading.Lock()
        # Our end, and the host's, which is held open so that ours never hangs up.
        self._ends: tuple[int, int] | None = None
        self._unsent = bytearray()
        self.plug()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def plugged(self) -> bool:
        return self._ends is not None

    @property
    def unsent(self) -> int:
        """Bytes that the pty has had no room for yet. Each `write` and `read` tries them again."""
        return len(self._unsent)

    def write(self, data: bytes) -> None:
        """Sends bytes to the host. They are lost while unplugged."""
        with self._lock:
            if self._ends:
                self._unsent += data[: MAX_UNSENT_BYTES - len(self._unsent)]
                self._flush(self._ends[0])

    def read(self) -> bytes:
        """What the host has sent, or nothing."""
        with self._lock, contextlib.suppress(BlockingIOError):
            if self._ends:
                # A real port forgets its last user's exclusive hold when that process dies. A pty would not.
                fcntl.ioctl(self._ends[1], termios.TIOCNXCL)
                self._flush(self._ends[0])
                return os.read(self._ends[0], 4096)
        return b""

    def drop_unsent(self) -> None:
        with self._lock:
            self._unsent.clear()

    def plug(self) -> None:
        with self._lock:
            if self._ends:
                return
            if os.path.lexists(self.path) and not self._is_pty_link():
                raise UserError(f"{self.path} exists and is not a simulator's port: choose another path")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.unlink(missing_ok=True)
            ours, hosts = os.openpty()
            try:
                tty.setraw(hosts)
                os.set_blocking(ours, False)
                self.path.symlink_to(os.ttyname(hosts))
            except OSError:
                os.close(ours)
                os.close(hosts)
                raise
            self._ends = ours, hosts

    def unplug(self) -> None:
        with self._lock:
            if self._ends is None:
                return
            if self._is_pty_link() and str(self.path.readlink()) == os.ttyname(self._ends[1]):
                self.path.unlink()
            for end in self._ends:
                os.close(end)
            self._ends = None
            self._unsent.clear()

    def close(self) -> None:
        self.unplug()

    def _is_pty_link(self) -> bool:
        return self.path.is_symlink() and str(self.path.readlink()).startswith(("/dev/pts/", "/dev/ttys"))

    def _flush(self, fd: int) -> None:
        with contextlib.suppress(BlockingIOError):
            while self._unsent:
                del self._unsent[: os.write(fd, self._unsent[:4096])]

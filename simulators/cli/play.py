"""`tableside-sim play`: plays a capture into a pty, as if the device were there."""

import contextlib
import os
import signal
import tempfile
import termios
import time
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.recorder.setup import Setup
from drivers.errors import UserError
from drivers.links.capture import Capture, Entry, Event
from drivers.links.stale_input import DISCARD_SECONDS
from drivers.settings import SerialSettings
from simulators.pty_port import PtyPort

MIN_SPEED, MAX_SPEED = 0.01, 10_000
OPENING_SECONDS = DISCARD_SECONDS + 0.7  # a table sets its port up, and then discards the first input
LINGER_SECONDS = 1.0  # closing a pty discards what its reader has not taken


def play(
    capture: Annotated[Path, typer.Argument(help="A capture of a serial device.", metavar="CAPTURE")],
    port: Annotated[
        Path | None, typer.Option(help="Where the port appears. Default: a temporary path.", metavar="PATH")
    ] = None,
    speed: Annotated[float, typer.Option(help="The capture's seconds in a real one.")] = 1.0,
    at_once: Annotated[bool, typer.Option("--now", help="Do not wait for the port to be opened.")] = False,
    driver: Annotated[
        str | None, typer.Option(metavar="NAME", help="The driver, if the capture names none.")
    ] = None,
) -> None:
    """Play a capture into a pty with its recorded timing, once a program has opened the port.

    Playing waits until a table would have stopped discarding old input.
    A recorded unplugging is repeated, and whatever the program sends is ignored.
    """
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise UserError(f"--speed must be from {MIN_SPEED} to {MAX_SPEED}")
    recording = Capture(capture, driver)
    device = Setup.from_header(recording).device
    if not isinstance(device, SerialSettings):
        raise UserError(f"{capture}: holds USB reports, which a pty cannot carry. Use `tableside replay`.")
    entries = list(recording.entries())  # a bad line is found before anything is played
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="tableside-") as folder,
        PtyPort((port or Path(folder, "device")).absolute()) as pty,
    ):
        print(f'driver = "{recording.driver}"\nport = "{pty.path}"', flush=True)
        _play(entries, pty, speed, wait_for_host=not at_once)
        print("The capture has ended.")


def _play(entries: list[Entry], pty: PtyPort, speed: float, wait_for_host: bool) -> None:
    zero: float | None = None  # when the capture's clock read 0; None until this connection's first read
    for entry in entries:
        if isinstance(entry, Event):
            if entry.name == "disconnected" and zero is not None:
                _idle(pty, max(zero + entry.t / speed, time.monotonic() + LINGER_SECONDS))
                pty.unplug()
                zero = None
        elif entry.direction == "rx":
            if zero is None:
                pty.plug()
                if wait_for_host:
                    _wait_for_host(pty)
                zero = time.monotonic() - entry.t / speed
            _idle(pty, zero + entry.t / speed)
            pty.write(entry.data)
    _idle(pty, time.monotonic() + LINGER_SECONDS)


def _idle(pty: PtyPort, until: float) -> None:
    """Discards what the host sends, and waits longer for a host that is behind."""
    while pty.read() or pty.unsent or time.monotonic() < until:
        time.sleep(min(max(until - time.monotonic(), 0.001), 0.05))


def _wait_for_host(pty: PtyPort) -> None:
    """A new pty blocks for one byte. Serial libraries change that, or its speed, on opening it."""
    try:
        fd = os.open(pty.path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    except OSError:  # the host has it already, for itself alone
        time.sleep(OPENING_SECONDS)
        return
    try:
        while _is_untouched(fd):
            time.sleep(0.02)
    finally:
        os.close(fd)
    time.sleep(OPENING_SECONDS)


def _is_untouched(fd: int) -> bool:
    _, _, _, _, _, speed, controls = termios.tcgetattr(fd)
    return bool(speed == termios.B38400 and controls[termios.VMIN] == 1)

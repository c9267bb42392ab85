"""A connection to one device that reads on its own thread and reconnects by itself."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

RETRY_SECONDS = 0.25
MAX_WAITING_READS = 4096  # when the table is this far behind, input is left with the operating system
MAX_WAITING_WRITES = 64
MAX_CATCH_UP_READS = 256


class LinkError(Exception):
    """The device cannot be reached."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(f"{message} {remedy}")
        self.code = code
        self.message = message
        self.remedy = remedy


class Port(Protocol):
    """An open device. Opening it and every method but `close` raise LinkError and nothing else."""

    def wait(self) -> None:
        """Returns when there may be input, or after about a tenth of a second."""

    def read(self) -> bytes:
        """Input that is already there, or nothing."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


@runtime_checkable
class Interruptible(Protocol):
    """A port whose `wait` can be ended early, so that a write need not sit it out."""

    def interrupt(self) -> None:
        """Called from any thread, even after `close`. It neither waits nor raises."""


@dataclass(frozen=True, slots=True)
class Connected:
    pass


@dataclass(frozen=True, slots=True)
class Received:
    data: bytes
    at: float  # monotonic seconds


@dataclass(frozen=True, slots=True)
class Disconnected:
    """The connection was lost, or could not be made for a reason not yet reported."""

    error: LinkError


LinkEvent = Connected | Received | Disconnected


class Link:
    def __init__(self, name: str, open_port: Callable[[], Port]) -> None:
        self._open_port = open_port
        self._port: Port | None = None
        self._events: deque[LinkEvent] = deque()
        self._writes: deque[bytes] = deque(maxlen=MAX_WAITING_WRITES)
        self._wake: Callable[[], None] = lambda: None
        self._broken: LinkError | None = None
        self._reading = threading.Lock()
        self._turnstile = threading.Lock()  # locks are unfair: this lets `catch_up` in ahead of the reader
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"link {name}", daemon=True)

    def start(self, wake: Callable[[], None] = lambda: None) -> None:
        """Starts reading. `wake` is called whenever `take` has something new."""
        self._wake = wake
        self._thread.start()

    def stop(self) -> None:
        """Writes what is queued, then closes the port."""
        self._stopping.set()
        self._interrupt()
        if self.alive:
            self._thread.join(timeout=3)

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def take(self) -> list[LinkEvent]:
        """Everything that has happened since the last call, in order."""
        return [self._events.popleft() for _ in range(len(self._events))]

    def send(self, data: bytes) -> None:
        """Queues bytes for the device without waiting. They are dropped if it is not connected."""
        self._writes.append(data)
        self._interrupt()

    def catch_up(self) -> bool:
        """Makes all input that has reached this machine available to `take`. False if there is more.

        After a stall the reader thread may not have run yet, and a bet must not overtake the ball.
        """
        with self._turnstile, self._reading:
            for _ in range(MAX_CATCH_UP_READS):
                if len(self._events) >= MAX_WAITING_READS:
                    break
                if not self._read_once():
                    return True
        return False

    def _interrupt(self) -> None:
        port = self._port
        if isinstance(port, Interruptible):
            port.interrupt()

    def _read_once(self) -> bool:
        if self._port is None or self._broken:
            return False
        try:
            data = self._port.read()
        except LinkError as error:
            self._break(error)
            return False
        if data:
            self._post(Received(data, time.monotonic()))
        return bool(data)

    def _break(self, error: LinkError) -> None:
        if self._broken is None or str(self._broken) != str(error):
            self._post(Disconnected(error))
        self._broken = error

    def _post(self, event: LinkEvent) -> None:
        self._events.append(event)
        self._wake()

    def _run(self) -> None:
        while not self._stopping.is_set():
            if len(self._events) < MAX_WAITING_READS:
                self._connect()
            self._stopping.wait(RETRY_SECONDS)

    def _connect(self) -> None:
        try:
            port = self._open_port()
        except LinkError as error:
            self._break(error)
        else:
            self._serve(port)

    def _serve(self, port: Port) -> None:
        with self._reading:
            self._port, self._broken = port, None
            self._writes.clear()
            self._post(Connected())
        try:
            while not self._stopping.is_set() and not self._broken:
                self._exchange(port)
            while self._writes and not self._broken:
                port.write(self._writes.popleft())
        except LinkError as error:
            with self._reading:
                if not self._broken:
                    self._break(error)
        finally:
            with self._reading:
                self._port = None
            port.close()

    def _exchange(self, port: Port) -> None:
        while self._writes:
            port.write(self._writes.popleft())
        if len(self._events) >= MAX_WAITING_READS:
            self._stopping.wait(0.01)
            return
        port.wait()
        with self._turnstile:
            pass
        with self._reading:
            self._read_once()

"""Runs any simulated wheel on a pty, against the real clock, in a thread."""

import contextlib
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from simulators.pty_port import PtyPort
from simulators.wheels.hands import Action, Hand
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.wheel import Mishap, SimulatedWheel, Spin

TICK_SECONDS = 0.005
MAX_STEP_SECONDS = 60.0  # of the wheel's time in one tick, however fast it runs
UNREAD_SECONDS = 2.0  # how long the wheel waits for a host that has stopped reading


class WheelServer:
    """`speed` is the wheel's seconds in a real one, and may be changed. Any thread may call any method.

    A fast wheel waits for a slow host, so nothing is lost. If nobody reads at all, it goes on alone.
    """

    def __init__(self, wheel: SimulatedWheel, link_path: Path | str, speed: float = 1.0) -> None:
        self.wheel = wheel
        self.speed = speed
        self._port = PtyPort(link_path)
        self.path = self._port.path
        self._muted = False
        self._played_until = wheel.now  # all that the wheel sent by then has left for the host
        self._failure: Exception | None = None
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="simulated wheel", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None, hand: Hand | None = None) -> Spin:
        with self._changed:
            return self.head.spin(pocket, mishap, hand=hand) if hand else self.wheel.spin(pocket, mishap)

    @property
    def head(self) -> SensorheadWheel:
        """The wheel, for what only a sensor head's can do. ValueError if it is another."""
        if not isinstance(self.wheel, SensorheadWheel):
            raise ValueError("only the sensorhead wheel can")
        return self.wheel

    def touch(self, action: Action) -> None:
        with self._changed:
            self.head.touch(action)

    def blind(self, sensor: str) -> None:
        with self._changed:
            self.head.blind(sensor)

    def unblind(self, sensor: str | None = None) -> None:
        with self._changed:
            self.head.unblind(sensor)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Holds the wheel still, so that its other methods can be called safely."""
        with self._changed:
            yield

    def is_over(self, spin: Spin) -> bool:
        return self._played_until >= spin.over_at

    def wait_until_over(self, spin: Spin, timeout: float | None = None) -> bool:
        """False if `timeout` real seconds passed first, or the server was closed."""
        return self.wait_until(spin.over_at, timeout)

    def wait_until(self, wheel_seconds: float, timeout: float | None = None) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: self._played_until >= wheel_seconds or self._stopping.is_set(), timeout
            )
            if self._failure:
                raise RuntimeError("the simulated wheel has stopped") from self._failure
            return self._played_until >= wheel_seconds

    def unplug(self) -> None:
        self._port.unplug()

    def plug(self) -> None:
        self._port.plug()

    def mute(self) -> None:
        """The port stays, but nothing arrives on it: a cut wire behind an adapter."""
        with self._changed:
            self._muted = True

    def unmute(self) -> None:
        with self._changed:
            self._muted = False

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._port.close()

    def _run(self) -> None:
        try:
            self._play()
        except Exception as error:
            self._failure = error
            raise
        finally:
            self._stopping.set()
            with self._changed:
                self._changed.notify_all()

    def _play(self) -> None:
        last_tick = last_read = time.monotonic()
        while not self._stopping.wait(TICK_SECONDS):
            now = time.monotonic()
            elapsed, last_tick = now - last_tick, now
            with self._changed:
                unsent = self._port.unsent
                if received := self._port.read():
                    self.wheel.receive(received)
                if self._port.unsent < unsent:
                    last_read = now
                if self._port.unsent and now - last_read < UNREAD_SECONDS:
                    continue
                self._port.drop_unsent()
                self._played_until = self.wheel.now
                self._changed.notify_all()
                sent = self.wheel.advance(min(elapsed * self.speed, MAX_STEP_SECONDS))
                if sent and not self._muted:
                    self._port.write(sent)
                    if not self._port.unsent:
                        last_read = now

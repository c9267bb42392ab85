"""The device's counts, held back so that no rate of asking can time a ball or a rotor.

Every pulse is a frame, so live counts would be a stopwatch on the wheel. They move when a round ends, and
twice a minute while there is none. The tally moves once a spin, so it is held only while bets are open.
"""

from collections import Counter
from dataclasses import dataclass

from controller.core.round.device import Device
from controller.core.round.machine import Phase
from controller.core.round.state import AnyState

IDLE_REFRESH_SECONDS = 30
SILENT_FROM_SECONDS = 2  # longer than any heartbeat, so a live wheel always reads 0


@dataclass(frozen=True)
class DeviceCounts:
    connections: int
    silent_seconds: int
    frames: Counter[str]
    pulses: Counter[tuple[str, str]]
    tally: Counter[tuple[str, str]]  # the pulses that were due, missed and false


class DeviceCounter:
    """The table loop calls `observe` at least once a second. Other threads read `latest`."""

    def __init__(self, device: Device, now: float) -> None:
        self._device = device
        self._counted_at = self._heard_at = now
        self._rounds_ended: int | None = None
        self.latest = DeviceCounts(0, 0, *device.counts(), Counter())

    def observe(self, state: AnyState, now: float) -> None:
        device, is_shoe = self._device, self._device.name == "shoe"
        frames, pulses, tally = self.latest.frames, self.latest.pulses, self.latest.tally
        rounds_ended = state.round - state.in_round
        if state.phase != Phase.BETTING or rounds_ended != self._rounds_ended:
            tally = Counter({key: count for key, count in device.counts()[1].items() if key[1] != "seen"})
        idle_and_due = not state.in_round and now >= self._counted_at + IDLE_REFRESH_SECONDS
        if is_shoe or idle_and_due or rounds_ended != self._rounds_ended:
            (frames, pulses), self._counted_at, self._rounds_ended = device.counts(), now, rounds_ended
        if device.last_heard is not None:
            self._heard_at = device.last_heard
        elif is_shoe and frames != self.latest.frames:
            self._heard_at = now
        silent = int(now - self._heard_at)
        self.latest = DeviceCounts(
            device.connections, silent if silent >= SILENT_FROM_SECONDS else 0, frames, pulses, tally
        )

"""The sensor head's decoder: finds each launch, hands its pulses to a Reader, and minds the head."""

from collections import deque
from collections.abc import Mapping, Sequence

from drivers.decoder import Decoder
from drivers.readings import DeviceFault, Heard, Launched, Notice, Reading
from drivers.wheels.sensorhead.diagnosis import count_passes
from drivers.wheels.sensorhead.flight import SURE_PASSES, find_run
from drivers.wheels.sensorhead.reader import Reader
from drivers.wheels.sensorhead.spin import RIM_QUIET_SECONDS, Launch
from drivers.wheels.sensorhead.stuck import StuckSensors
from drivers.wheels.sensorhead.track import BALL, ROTOR, Pulse, follow
from drivers.wheels.sensorhead.wire import BOOT, DROPOUT, HEARTBEAT, PULSES, SECOND, STUCK, Wire

_RIM_QUIET = int(RIM_QUIET_SECONDS * SECOND)
_LISTEN_FIRST = SECOND  # a ball in the track passes some station in this time
_LAUNCH_MEMORY = 4 * SECOND  # how far before a launch its first pass may lie
_STRAY_MEMORY = 60 * SECOND
_NOISY_RIM_PULSES, _NOISY_RIM_MEMORY = 6, 900 * SECOND  # so many false pulses in so long
_RIDE_PULSES = 15  # five turns between spins, which is more than a spin shows of the P sensors
_SETTLING_SECONDS = 8.0  # nobody throws another ball this soon after the last one dropped

_RESTARTED = DeviceFault(
    "head_restarted",
    "The sensor head restarted in mid-spin, usually from a loose cable or a weak supply.",
    "Check its cable and power, then resume.",
)


class SensorheadDecoder(Decoder):
    def __init__(self, pockets: Sequence[str], offsets: Mapping[str, float]) -> None:
        super().__init__()
        self._pockets = pockets
        self._offsets = offsets
        self._wire = Wire(self.frames)
        self._stuck = StuckSensors()
        self._spin: Reader | None = None
        self._recent: deque[tuple[int, str]] = deque(maxlen=64)  # pulses that a launch would claim
        self._ride: list[Pulse] | None = None  # of the last ball, since its spin ended
        self._clock = 0
        self._last_dropout: tuple[int, int] | None = None  # from and to
        self._known_from = _LISTEN_FIRST  # when we can say whether a ball is in the track
        self._rim_busy_until = -1
        self._disowned = False  # the ball in the track belongs to a spin that was cut short
        self._unclaimed_rim = False
        self._false_rim: deque[int] = deque(maxlen=_NOISY_RIM_PULSES)  # when the last few came

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings: list[Reading] = []
        messages = self._wire.feed(data)
        for clock, message in messages:
            if message == DROPOUT:
                self._last_dropout = self._clock, clock
                if self._spin:
                    self._spin.dropout(self._clock, clock)
                continue
            self._clock = clock
            if self._spin and message != BOOT and (news := self._spin.advance(clock)):
                readings += self._from_spin(self._spin, news)
            if message == HEARTBEAT:
                continue
            if message in PULSES:
                readings += self._pulse(PULSES[message])
            elif message in STUCK:
                readings += self._stuck.reported(STUCK[message])
            elif message == BOOT:
                readings.append(self._restart())
            else:
                self.frames["ok"] -= 1
                self.frames["unknown"] += 1
        # A second source can make a likely pocket the result, and the next round must not wait for more.
        unsettled = self._spin is not None and not self._spin.seems_at_rest
        in_flight = unsettled or self._clock < self._rim_busy_until
        if messages and (in_flight or self._clock >= self._known_from):
            readings.append(Heard(in_flight))
        return readings

    def _pulse(self, sensor: str) -> list[Reading]:
        self.pulses[sensor, "seen"] += 1
        readings: list[Reading] = []
        if self._stuck.suspects:
            fault = self._stuck.pulsed(sensor)
            if fault and not self.fault:
                readings.append(fault)
                self._spin, self._disowned = None, True
            self.fault = fault
        in_run = self._spin is not None and self._spin.run is None
        if self._spin and (news := self._spin.pulse(self._clock, sensor)):
            readings += self._from_spin(self._spin, news)
        if sensor[0] == "P" and self._ride is not None and len(self._ride) < _RIDE_PULSES:
            self._ride.append((self._clock / SECOND, int(sensor[1])))
        if sensor[0] != "R":
            self._recent.append((self._clock, sensor))
            return readings
        if self._clock >= self._rim_busy_until:
            self._disowned = False
            if self._unclaimed_rim:  # the last pulses came to nothing
                self._false_rim.append(self._rim_busy_until)
        self._rim_busy_until = self._clock + _RIM_QUIET
        self._disowned |= self.fault is not None
        self._unclaimed_rim = not (in_run or self._disowned)
        if self._unclaimed_rim:
            self._recent.append((self._clock, sensor))
            readings += self._look_for_launch()
        return readings

    def _look_for_launch(self) -> list[Reading]:
        """Two passes are a launch. It takes three while the rim sensors are giving false pulses."""
        recent = [pulse for pulse in self._recent if 0 <= self._clock - pulse[0] <= _LAUNCH_MEMORY]
        origin = min(clock for clock, _ in recent)
        rim = sorted(((clock - origin) / SECOND, int(name[1])) for clock, name in recent if name[0] == "R")
        now, station = rim[-1]
        if not any(other != station and BALL.paces[0] <= now - at <= BALL.paces[1] for at, other in rim):
            return []
        run = find_run(rim)
        wary = self._false_rim_within(_STRAY_MEMORY) > 0 or self._rim_is_noisy()
        launched = run is not None and (len(run.passes) >= SURE_PASSES or not wary)
        readings: list[Reading] = []
        # A feeble throw must not land on the strength of the flight before it.
        if self._spin and (launched or self._spin.seconds_since_run > _SETTLING_SECONDS):
            readings += self._from_spin(self._spin, self._spin.give_up())
        if launched:
            readings += self._launch(recent)
        return readings

    def _launch(self, pulses: list[tuple[int, str]]) -> list[Reading]:
        self._recent.clear()
        self._unclaimed_rim = False
        if self._ride and (ride := follow(self._ride, ROTOR)) and len(ride.passes) > SURE_PASSES:
            self.pulses.update(count_passes("P", ride))
        self._ride = None
        launch = Launch(min(pulses)[0], self._clock, self._rim_is_noisy())
        self._spin = spin = Reader(self._pockets, self._offsets, launch)
        if self._last_dropout and self._clock - self._last_dropout[1] <= _LAUNCH_MEMORY:
            spin.dropout(*self._last_dropout)  # it may have hidden the ball's first laps
        readings: list[Reading] = [Launched()]
        for clock, sensor in pulses:
            readings += spin.pulse(clock, sensor)
        return self._from_spin(spin, readings)

    def _false_rim_within(self, memory: int) -> int:
        return sum(self._clock - clock < memory for clock in self._false_rim)

    def _rim_is_noisy(self) -> bool:
        return self._false_rim_within(_NOISY_RIM_MEMORY) >= _NOISY_RIM_PULSES

    def _from_spin(self, spin: Reader, readings: list[Reading]) -> list[Reading]:
        if not spin.over:
            return readings
        self._spin = None
        self._disowned = spin.run is None  # it was cut short with the ball still in the track
        self._ride = [] if spin.ride else None
        tally = spin.tally()
        self.pulses.update(tally)
        self._false_rim += [self._clock] * spin.false_rim_pulses()
        dead = sorted(
            sensor
            for (sensor, flaw), count in tally.items()
            if flaw == "missed" and count >= 3 and not spin.gave_pulse(sensor)
        )
        if dead:
            message = f"No pulse from {', '.join(dead)} in a whole spin. Clean it and check its wiring."
            readings.append(Notice("sensor_silent", message))
        elif spin.stations_disagree:
            message = (
                "The ball rode the rotor, but the stations named no one pocket. Run `tableside calibrate`."
            )
            readings.append(Notice("stations_disagree", message))
        if loss := spin.stiffness():
            message = f"The rotor loses {loss:.0%} of its speed a second. Have its bearing looked at."
            readings.append(Notice("stiff_bearing", message))
        return readings + self._launch(spin.next_throw) if spin.next_throw else readings

    def _restart(self) -> Reading:
        spin, self._spin = self._spin, None
        self._recent.clear()
        self._stuck, self.fault = StuckSensors(), None
        self._known_from = self._clock + _LISTEN_FIRST
        if spin is None:
            return Notice(
                "head_started", "The sensor head has started. If nobody touched it, check its power."
            )
        if spin.run is None:
            self._disowned, self._rim_busy_until = True, self._clock + _RIM_QUIET
        return _RESTARTED

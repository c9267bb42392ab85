"""Tells a broken sensor from one that is merely covered.

A hand on the rim holds a sensor on, and so does a rotor that stands with its zero or the ball under
one. That is no fault. It is broken if things go round and it still gives no pulse. Play goes on without any
one sensor, so only a second broken one is a fault.
"""

from drivers.readings import DeviceFault, Notice, Reading

_PROOF_PULSES = 6  # from the other two of its kind: three turns


class StuckSensors:
    def __init__(self) -> None:
        self.suspects: dict[str, int] = {}  # with the pulses that the others have given since

    def reported(self, sensor: str) -> list[Reading]:
        if sensor in self.suspects:
            return []
        self.suspects[sensor] = 0
        return [
            Notice("sensor_covered", f"Sensor {sensor} is on all the time. Is something resting under it?")
        ]

    def pulsed(self, sensor: str) -> DeviceFault | None:
        """The fault that stands after this pulse, if any."""
        self.suspects.pop(sensor, None)
        for suspect in self.suspects:
            self.suspects[suspect] += suspect[0] == sensor[0]
        stuck = sorted(suspect for suspect, others in self.suspects.items() if others >= _PROOF_PULSES)
        if len(stuck) < 2:
            return None
        return DeviceFault(
            "sensor_stuck",
            f"Sensors {', '.join(stuck)} are stuck on, usually from dirt, glare or a shorted wire.",
            "Clean them and check their wiring, then make a trial spin: their next pulses clear the fault.",
        )

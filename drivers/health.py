"""The health of a device's parts, as the metrics, `status`, `doctor` and the pit's screen all show it."""

from typing import TypedDict

FAILING_BELOW = 0.9  # the shipped alerts repeat this


class SensorHealth(TypedDict):
    """`health` runs from 1, sound, to 0, dead. `drift` is in pockets clockwise, once it is known."""

    sensor: str
    health: float
    flaw: str | None  # the main one, if it is failing
    drift: float | None


class Advice(TypedDict):
    part: str
    problem: str
    remedy: str


class DeviceHealth(TypedDict):
    """`drag` is the share of its speed that a rotor loses in a second, once it is known."""

    sensors: list[SensorHealth]
    drag: float | None
    advice: list[Advice]

"""The sensor head: nine raw sensors round any croupier-spun wheel."""

from drivers.wheels.sensorhead.settings import SensorheadSettings

__all__ = ["SensorheadSettings"]

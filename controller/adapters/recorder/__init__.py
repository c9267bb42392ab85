"""The flight recorder: a device's raw traffic, kept in a ring of capture files."""

from controller.adapters.recorder.recorder import FlightRecorder, captures_folder

__all__ = ["FlightRecorder", "captures_folder"]

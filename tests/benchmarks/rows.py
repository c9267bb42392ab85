"""A row of the benchmark's table: the work, its figure, its ratio to a floor, and its target."""

from collections.abc import Callable
from pathlib import Path

FOLDER = Path("build/bench")  # on the checkout's disk: /tmp may be memory, where a commit costs nothing

Row = tuple[str, str, str, str]
Folders = Callable[[], Path]  # makes a new, empty folder, which lasts until the benchmark ends


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.1f} ms"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def timed(work: str, seconds: float, most: float | None = None) -> Row:
    return work, duration(seconds), "", verdict(f"{most:g} s", seconds <= most) if most else ""


def against(work: str, seconds: float, floor: float, unit: str, most: float | None = None) -> Row:
    ratio = seconds / floor
    target = verdict(f"{most:g} {unit}", ratio <= most) if most else ""
    return work, duration(seconds), f"{ratio:.3g} {unit}", target
